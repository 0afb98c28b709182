#include "runtime/device/device.hpp"

#include <algorithm>
#include <atomic>

#include "bundle/print_log.hpp"
#include "runtime/rules/limit_rules.hpp"

namespace halyard::detail {
namespace {

plan::Options planning_for(const Limits& limits, const HalyardDeviceInfo& device,
                           const DeviceDesc& desc) {
  const auto enabled = [&](const char* name) {
    return std::ranges::count(desc.disable, name) == 0;
  };
  // Queries' results need 8, and the largest texels 16.
  const std::uint64_t alignment = std::max(
      {limits.storage_alignment, limits.uniform_alignment, limits.max_texture_size > 0 ? 16U : 8U});
  const std::uint64_t largest = std::min(limits.max_buffer_size, plan::HeapLimits::kLargest);
  return {.reorder = enabled("reorder"),
          .sets = (device.plan_parts & HALYARD_PLAN_SETS) != 0,
          .dependencies = (device.plan_parts & HALYARD_PLAN_DEPENDENCIES) != 0,
          .rebinds = enabled("update-after-bind") ? device.rebinds : 0,
          .layouts = enabled("planner") ? Layouts::planned : Layouts::canonical,
          .limits = {.shape = {limits.max_storage_bindings, limits.max_uniform_bindings,
                               limits.max_push_size, limits.max_sampled_textures,
                               limits.max_samplers, limits.max_storage_textures},
                     .sets = limits.max_sets,
                     .dynamic_storage = limits.max_dynamic_storage_bindings,
                     .dynamic_uniform = limits.max_dynamic_uniform_bindings},
          .max_sets = device.max_plan_sets,
          .max_pushed = device.max_pushed_descriptors,
          .heaps = {.alignment = alignment, .max_size = largest - (largest % alignment)},
          .transient_budget = desc.transient_budget};
}

}  // namespace

DeviceState::DeviceState(BackendDevice opened, DeviceInfo described, const DeviceDesc& desc)
    : backend(std::move(opened)),
      info(std::move(described)),
      planning(planning_for(info.limits, backend.instance().devices()[info.index], desc)),
      staging_size(std::min(desc.staging_size, info.limits.max_buffer_size)),
      prints(desc),
      queues(backend, host_logs, prints, desc.while_waiting),
      has_transfer_queue_(info.has(capability::transfer_queue)) {}

Result<std::uint32_t> DeviceState::backend_queue(Queue queue) const {
  switch (queue) {
    case Queue::main: return HALYARD_QUEUE_MAIN;
    case Queue::transfer: return has_transfer_queue_ ? HALYARD_QUEUE_TRANSFER : HALYARD_QUEUE_MAIN;
  }
  return fail(ErrorCode::invalid_argument, {"there is no queue ", std::to_underlying(queue)});
}

std::uint64_t DeviceState::next_memory_id() {
  static std::atomic<std::uint64_t> last = 0;
  return ++last;
}

Result<> DeviceState::check_graphics() const {
  return info.formats.empty() ? check_has(info, capability::graphics, "it") : Result<>();
}

Result<Allocation> DeviceState::allocate(const char* label, std::uint64_t size, Intent intent,
                                         bool is_staging) {
  const HalyardBufferDesc desc{.struct_size = sizeof(HalyardBufferDesc),
                               .intent = std::to_underlying(intent),
                               .label = label,
                               .size = size,
                               .staging = is_staging ? 1U : 0U};
  HalyardBufferInfo made{.struct_size = sizeof(HalyardBufferInfo)};
  const Result<> result =
      finding_memory([&] { return call(&HalyardBackend::create_buffer, &desc, &made); });
  if (!result) {
    return fail({"allocating ", size, " bytes for ", Name{"buffer", label}}, result.error());
  }
  Allocation allocation{Owned<HalyardBuffer>(made.buffer, Retire(queues)), size,
                        static_cast<std::byte*>(made.mapped), made.address};
  allocation.entry = ledger.add(made.heap, label, size);
  if (intent == Intent::device || made.mapped != nullptr) return allocation;
  return fail(ErrorCode::driver_failure,
              {"the backend ", info.backend, " did not map ", Name{"buffer", label}});
}

template <class Call>
auto DeviceState::counting(Counters& counted, Counters more, Call make) {
  HalyardCounters made{.struct_size = sizeof(HalyardCounters)};
  const std::int64_t start = os::now_ns();
  auto result = make(&made);
  if (!result) return result;
  more.recording_nanoseconds = static_cast<std::uint64_t>(os::now_ns() - start);
  more += counters_of(made);
  counted += more;
  count(more);
  return result;
}

Result<HalyardLayout*> DeviceState::layout(const plan::Layout& wanted) {
  if (!planning.sets) return nullptr;
  const std::scoped_lock lock(layouts_mutex_);
  for (const auto& [known, layout] : layouts_) {
    if (plan::same_layout(known, wanted)) return layout.get();
  }
  const HalyardLayoutDesc desc{.struct_size = sizeof(HalyardLayoutDesc),
                               .push_size = wanted.push_size,
                               .places = abi::array_of(wanted.places),
                               .stages = wanted.stages};
  auto layout = create<HalyardLayout>(&HalyardBackend::create_layout, &desc);
  HALYARD_TRY(layout);
  count({.pipeline_layouts = 1});
  return layouts_.emplace_back(wanted, std::move(*layout)).second.get();
}

Result<const DeviceState::Placeholder*> DeviceState::placeholder() {
  constexpr std::uint64_t kSize = 256;  // Robustness may round a range up.
  const std::scoped_lock lock(on_demand_mutex_);
  if (!placeholder_.memory.buffer) {
    auto made = allocate("empty range", kSize, Intent::upload);
    HALYARD_TRY(made);
    std::fill_n(made->mapped, kSize, std::byte{0});
    placeholder_.memory = std::move(*made);
    placeholder_.bound_size =
        backend.instance().devices()[info.index].binds_empty_ranges != 0 ? 0 : 1;
  }
  return &placeholder_;
}

Result<std::uint64_t> DeviceState::print_address() {
  using namespace bundle::print_log;
  const std::scoped_lock lock(on_demand_mutex_);
  if (!print_memory_.buffer) {
    auto made =
        allocate("shaders' prints", sizeof(std::uint32_t) * (1 + kCapacity + kLargestRecord),
                 Intent::read_back);
    HALYARD_TRY(made);
    print_memory_ = std::move(*made);
    prints.attach(print_memory_.mapped);
  }
  return print_memory_.address;
}

Result<Owned<HalyardGroup>> DeviceState::create_group(
    HalyardLayout* layout, std::uint32_t set, std::span<const HalyardDescriptor> descriptors,
    std::span<const HalyardResource> resources, std::span<const HalyardImage> images,
    Counters& counted) {
  const HalyardGroupDesc desc{.struct_size = sizeof(HalyardGroupDesc),
                              .set = set,
                              .layout = layout,
                              .descriptors = abi::array_of(descriptors),
                              .resources = abi::array_of(resources),
                              .images = abi::array_of(images)};
  return counting(counted, {}, [&](HalyardCounters* made) {
    return create<HalyardGroup>(&HalyardBackend::create_group, &desc, made);
  });
}

Result<> DeviceState::update_group(const HalyardGroupUpdateDesc& desc) {
  Counters counted;
  return counting(counted, {}, [&](HalyardCounters* made) {
    return call(&HalyardBackend::update_group, &desc, made);
  });
}

Result<Owned<HalyardRecording>> DeviceState::create_recording(std::uint32_t queue) {
  auto recording = create<HalyardRecording>(&HalyardBackend::create_recording, queue);
  if (recording) count({.allocations = 1});
  return recording;
}

Result<> DeviceState::record(HalyardRecording* recording, const HalyardPlan& plan,
                             Counters& counted) {
  return counting(counted, {.recordings = 1}, [&](HalyardCounters* made) {
    return call(&HalyardBackend::record, recording, &plan, made);
  });
}

Result<> DeviceState::rebind(HalyardRecording* recording, const HalyardRebindDesc& desc,
                             Counters& counted) {
  return counting(counted, {.rebinds = 1}, [&](HalyardCounters* made) {
    return call(&HalyardBackend::rebind, recording, &desc, made);
  });
}

plan::Options DeviceState::planning_with(Layouts layouts, std::uint32_t recordings) const {
  plan::Options options = planning;
  options.recordings = recordings;
  if (layouts != Layouts::planned) options.layouts = layouts;
  return options;
}

void DeviceState::make_plan(const plan::Work& work, const plan::Options& options,
                            plan::Scratch& scratch, plan::Plan& plan, Counters& counted) {
  const std::int64_t start = os::now_ns();
  plan::make_plan(work, options, scratch, plan);
  const Counters more{.planning_nanoseconds = static_cast<std::uint64_t>(os::now_ns() - start)};
  counted += more;
  count(more);
}

void DeviceState::count(const Counters& more) {
  const std::scoped_lock lock(totals_mutex_);
  totals_ += more;
}

Counters DeviceState::totals() {
  if (queues.is_inherited()) return {};
  const std::scoped_lock lock(totals_mutex_);
  Counters totals = totals_;
  for (std::uint32_t queue = 0; queue < HALYARD_QUEUE_COUNT; ++queue) {
    totals.submissions += queues.last_submitted(queue).value;
  }
  return totals;
}

}  // namespace halyard::detail
