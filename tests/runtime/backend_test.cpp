#include <algorithm>

#include "runtime/on_fake.hpp"

namespace halyard::test {
namespace {

using Backends = OnFake;
using BadInput = OnFake;

TEST_F(Backends, ReplaceTheBuiltInOneOfTheirName) {
  fake_.info.kind = HALYARD_DEVICE_DISCRETE_GPU;
  HalyardBackend first = FakeBackend::table();
  first.name = "vulkan";
  const DeviceList list = must(list_devices({.extra = {&first}}));
  ASSERT_EQ(std::ranges::count(list.devices, "vulkan", &DeviceInfo::backend), 1);
  EXPECT_EQ(list.devices[0].backend, "vulkan");
  EXPECT_EQ(list.devices[0].name, "Fake GPU");
  EXPECT_EQ(list.devices[0].kind, DeviceKind::discrete_gpu);
  EXPECT_EQ(list.devices[0].limits.max_groups, (std::array<std::uint32_t, 3>{1000, 100, 10}));
}

TEST_F(Backends, ThatCannotStartAreListedWithTheReason) {
  fake_.fail("create_instance", HALYARD_UNAVAILABLE);
  const DeviceList list = must(list_devices({.extra = {&FakeBackend::table()}}));
  const auto entry = std::ranges::find(list.unavailable, "fake", &DeviceList::Unavailable::backend);
  ASSERT_NE(entry, list.unavailable.end());
  EXPECT_TRUE(failed_with(&entry->reason, ErrorCode::unavailable, {FakeBackend::kComplaint}));

  fake_.fail("create_instance", HALYARD_UNAVAILABLE);
  EXPECT_ERROR(open(), unavailable, FakeBackend::kComplaint);
  fake_.fail("open_device", HALYARD_DRIVER_FAILURE);
  EXPECT_ERROR(open(), driver_failure, FakeBackend::kComplaint);
}

TEST_F(Backends, ThatLeaveAHostBufferUnmappedAreBlamed) {
  fake_.maps = false;
  EXPECT_ERROR(device_.create_buffer({.label = "staged", .size = 4, .intent = Intent::upload}),
               driver_failure, "fake", "did not map", "staged");
}

TEST_F(Backends, OfAnotherAbiAreNeverCalled) {
  const auto open_with = [](const HalyardBackend* backend) {
    return open_device({.name = "fake", .backends = {.extra = {backend}}});
  };
  fake_.take_calls();
  for (const std::uint32_t version : {HALYARD_BACKEND_ABI_VERSION - 1, 99}) {
    HalyardBackend other = FakeBackend::table();
    other.abi_version = version;
    EXPECT_ERROR(open_with(&other), unavailable, "fake", version, HALYARD_BACKEND_ABI_VERSION);
  }
  HalyardBackend truncated = FakeBackend::table();
  truncated.struct_size = offsetof(HalyardBackend, submit);
  EXPECT_ERROR(open_with(&truncated), unavailable, "fake");
  EXPECT_ERROR(open_with(nullptr), invalid_argument);
  EXPECT_TRUE(fake_.take_calls().empty());
}

TEST_F(Backends, WhoseStructsEndEarlierAreReadAsZeroFromThere) {
  close();
  HalyardBackend older = FakeBackend::table();
  older.native = [](HalyardDevice* device, const char*) -> void* { return device; };
  older.struct_size = offsetof(HalyardBackend, native);
  older.list_devices = [](HalyardInstance* instance) {
    HalyardArray devices = FakeBackend::table().list_devices(instance);
    devices.stride = offsetof(HalyardDeviceInfo, max_sets);
    return devices;
  };
  const Device device = must(open_device({.name = "fake", .backends = {.extra = {&older}}}));
  EXPECT_EQ(device.info().limits.max_push_size, fake_.info.max_push_size);
  EXPECT_EQ(device.info().limits.max_sets, 0U);
  EXPECT_ERROR(device.native("anything"), not_found, "anything");
}

TEST_F(Backends, GetTheirOwnOptionsAndTheCapabilitiesLeftOn) {
  reopen({.disable = {"spirv-1.4", "reorder"},
          .backends = {.options = {{"fake.colour", "red"}, {"vulkan.loader", "elsewhere"}}}});
  EXPECT_EQ(fake_.options, (std::map<std::string, std::string>{{"colour", "red"}}));
  EXPECT_EQ(fake_.enabled, (std::vector<std::string>{"buffer-address", "indirect-dispatch",
                                                     "spirv-1.5", "transfer-queue"}));
}

TEST_F(Backends, MustExistToBeGivenOptions) {
  EXPECT_ERROR(open({.backends = {.options = {{"faek.colour", "red"}}}}), invalid_argument,
               "faek.colour");
}

TEST_F(Backends, NeedNotHaveAKnownCapabilityForItToBeDisabled) {
  fake_.capabilities.push_back("home-made");
  reopen({.disable = {std::string(capability::packed_dot), "home-made"}});
  EXPECT_FALSE(device_.info().has("home-made"));
}

TEST_F(Backends, WithoutSetsAreAskedForNoLayoutOrGroup) {
  fake_.info.plan_parts = HALYARD_PLAN_DEPENDENCIES;
  reopen();
  const Kernel count = kernel("count_invocations");
  Graph graph;
  graph.dispatch(count, {.bind_group = must(device_.create_bind_group(
                             {.kernel = count, .bind = {zeroed("report", 16)}}))});
  run(graph);
  EXPECT_EQ(fake_.live(HALYARD_OBJECT_LAYOUT) + fake_.live(HALYARD_OBJECT_GROUP), 0U);
}

TEST_F(BadInput, BeyondASmallDevicesLimitsIsRefused) {
  fake_.info.max_push_size = 64;
  reopen();
  const auto create = [&](std::string_view name, std::uint32_t subgroup_size = 0) {
    return device_.create_kernel({.bundle = bundle_named(name), .subgroup_size = subgroup_size});
  };
  fake_.take_calls();
  EXPECT_ERROR(create("gather"), limit_exceeded, "gather", "storage", 21, 4);
  EXPECT_ERROR(create("echo_push"), limit_exceeded, "echo_push", "push", 128, 64);
  EXPECT_ERROR(create("count_lanes"), unsupported, "count_lanes", capability::subgroup_arithmetic);
  EXPECT_ERROR(create("idle", 16), limit_exceeded, "idle", "subgroup", 16, 8);
  EXPECT_TRUE(fake_.take_calls().empty());
  EXPECT_OK(create("advance", 8)) << "the device's only subgroup size needs no control";

  fake_.info.max_storage_bindings = 32;
  fake_.info.max_uniform_bindings = 3;
  fake_.capabilities.push_back("subgroup-size-control");
  fake_.info.max_subgroup_size = 16;
  reopen();
  EXPECT_ERROR(create("gather"), limit_exceeded, "gather", "uniform", 4, 3);
  EXPECT_ERROR(create("advance", 8), limit_exceeded, "advance", "subgroups", 4);
  EXPECT_OK(create("advance", 16));

  reopen({.disable = {"subgroup-size-control"}});
  EXPECT_ERROR(create("idle", 16), unsupported, "idle", capability::subgroup_size_control);

  fake_.capabilities = {};
  reopen();
  EXPECT_ERROR(create("idle"), unsupported, "idle", capability::spirv_1_5);
}

TEST_F(BadInput, ASubgroupSizeNeedsNoControlIfItIsTheDefault) {
  fake_.info.min_subgroup_size = 4;
  fake_.info.max_subgroup_size = fake_.info.default_subgroup_size = 32;
  fake_.capabilities.push_back("spirv-1.6");
  reopen();
  EntryPoint entry = bundle_named("idle").entry_points().front();
  const auto create = [&](std::uint32_t size) {
    return device_.create_kernel({.subgroup_size = size, .raw = entry});
  };
  EXPECT_OK(create(32));
  EXPECT_ERROR(create(16), unsupported, capability::subgroup_size_control, 16, 32);
  entry.variants.front().capabilities = {"spirv-1.6"};
  EXPECT_ERROR(create(32), unsupported, capability::subgroup_size_control, "1.6");
}

TEST_F(BadInput, AnEntryPointOfAnotherStageIsNamed) {
  EXPECT_ERROR(device_.create_kernel({.bundle = bundle_named("corner"), .entry = "corner"}),
               invalid_argument, "corner", "compute");
}

TEST_F(BadInput, MakesNoBackendCallAndChangesNoCounter) {
  const Kernel step = kernel("advance");
  const Buffer buffer = zeroed("buffer", 256, Intent::upload);
  const Buffer mapped = zeroed("mapped", 64, Intent::upload);
  const Mapping mapping = must(mapped.map());
  Graph good;
  const Slot slot = good.slot("slot", 64);
  good.copy(good.data(bytes_of(Words(16))), good.transient("scratch", 64));
  advance(good, slot, 1);
  advance(good, buffer.slice(0, 64), 1);
  const Program program = must(device_.compile(good));
  Graph bad;
  bad.fill(bad.transient("scratch", 64), 1);
  bad.dispatch(step, {.groups = {1001}, .bind = {buffer}, .push = bytes_of(1U)});
  Octets bytes(300);
  settle();
  const Counters before = device_.counters();

  const auto expect_refusal = [&](const auto& result) {
    ASSERT_FALSE(result);
    EXPECT_EQ(fake_.take_calls(), std::vector<std::string_view>{}) << result.error().message;
  };
  expect_refusal(device_.create_buffer({.size = 2 << 20}));
  expect_refusal(device_.create_buffer({.size = 4, .data = bytes_of(bytes)}));
  expect_refusal(device_.create_kernel({.bundle = bundle_named("advance"), .entry = "other"}));
  expect_refusal(device_.create_kernel({.bundle = bundle_named("corner")}));
  expect_refusal(
      device_.create_kernel({.bundle = bundle_named("reverse"), .constants = {{0, 257}}}));
  expect_refusal(device_.create_bind_group({.kernel = step, .bind = {buffer.slice(2)}}));
  expect_refusal(device_.compile(bad));
  expect_refusal(device_.submit(bad));
  expect_refusal(device_.upload(buffer, bytes_of(bytes)));
  expect_refusal(device_.upload(mapped, bytes_of(1U)));
  expect_refusal(device_.read(buffer, writable_bytes_of(bytes)));
  expect_refusal(device_.read(mapped, writable_bytes_of(bytes).first(4)));
  expect_refusal(buffer.map({.size = 300}));
  for (const Range& range :
       {Range{}, Range(mapped), buffer.slice(0, 64), buffer.slice(66, 64), buffer.slice(64)}) {
    expect_refusal(device_.submit(program, {{slot, range}}));
    expect_refusal(device_.submit(good, {{slot, range}}));
  }
  expect_refusal(device_.submit(good, {{slot, buffer.slice(64, 64)}}, {.queue = Queue::transfer}));
  EXPECT_SAME(device_.counters(), before);
}

TEST_F(BadInput, OutsideAnEnumerationIsRefused) {
  const Buffer buffer = zeroed("buffer", 16, Intent::upload);
  EXPECT_ERROR(device_.create_buffer({.size = 4, .intent = Intent{9}}), invalid_argument, "intent");
  EXPECT_ERROR(device_.upload(buffer, bytes_of(1U), {.queue = Queue{9}}), invalid_argument, 9);
  EXPECT_ERROR(device_.submit(Graph{}, {}, {.queue = Queue{9}}), invalid_argument, 9);
}

}  // namespace
}  // namespace halyard::test
