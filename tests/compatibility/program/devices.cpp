// Finding, opening and describing devices, and a backend of the program's own.
#include <algorithm>
#include <halyard/backend_array.hpp>
#include <halyard/backend_failure.hpp>
#include <string>

#include "checks.hpp"

namespace compatibility {
namespace {

using namespace halyard;

/// It has no driver, and gives its first option as the reason.
struct Driverless {
  explicit Driverless(abi::Items<HalyardOption> options) {
    throw abi::Failure(HALYARD_UNAVAILABLE, options[0].value);
  }
};

HalyardStatus create_driverless(const HalyardInstanceDesc* desc, HalyardInstance** made,
                                HalyardError* error) {
  return abi::make<Driverless>(made, error, desc->options);
}

/// Becomes any function of the table. None is called, as there is never an instance.
struct Unreached {
  template <class Returned, class... Arguments>
  using Function = Returned (*)(Arguments...);

  template <class Returned, class... Arguments>
  operator Function<Returned, Arguments...>() const {
    return [](Arguments...) -> Returned { std::abort(); };
  }
};

void use_a_backend() {
  const Unreached it;
  // clang-format off
  const HalyardBackend table{sizeof(HalyardBackend), 1, "driverless", create_driverless,
                             it, it, it, it, it, it, it, it, it, it, it, it, it, it};
  // clang-format on
  const BackendsDesc desc{
      .extra = {&table}, .options = {{"driverless.why", "away"}}, .plugins = {}};
  const DeviceList list = must(list_devices(desc));
  const DeviceList::Unavailable& first = list.unavailable.at(0);
  check(first.backend == "driverless" && first.reason.message == "away");
  check(std::ranges::count(list.devices, "cpu", &DeviceInfo::backend) == 1);

  const abi::Items<std::uint32_t> items = abi::array_of(kInput);
  std::uint32_t sum = 0;
  for (const std::uint32_t item : items.slice({1, 2})) sum += item;
  const abi::Items<std::uint32_t>::Iterator start = items.begin();
  check(sum == 5 && items.size() == 4 && start != items.end());
  HalyardError error;
  check(abi::report(HALYARD_TIMEOUT, "late", &error) == HALYARD_TIMEOUT);
  check(abi::attempt(&error, [] { throw std::bad_alloc(); }) == HALYARD_OUT_OF_MEMORY);
  check(abi::Failure(HALYARD_UNSUPPORTED, "no").status == HALYARD_UNSUPPORTED);
}

/// Against the least that Vulkan allows.
void check_limits(const DeviceInfo& info) {
  const Limits& it = info.limits;
  check(it.max_buffer_size >= 1 << 27 && it.max_storage_range >= 1 << 27);
  check(it.max_uniform_range >= 16384 && it.storage_alignment <= 256 &&
        it.uniform_alignment <= 256);
  check(it.max_storage_bindings >= 4 && it.max_uniform_bindings >= 12 && it.max_push_size >= 128);
  check(it.max_groups[2] >= 65535 && it.max_group_size[2] >= 64 && it.max_group_invocations >= 128);
  check(it.max_workgroup_memory >= 16384 && it.min_subgroup_size <= it.max_subgroup_size);
  check(it.max_subgroups_per_group > 0 || !info.has(capability::subgroup_size_control));
  check(it.max_sets >= 4 && it.max_dynamic_storage_bindings > 0);
  check(it.max_dynamic_uniform_bindings > 0 && it.max_texture_size >= 4096);
  check(it.max_texture_size_3d >= 256 && it.max_texture_layers >= 256 && it.max_anisotropy >= 1);
  check(it.max_sampled_textures >= 16 && it.max_samplers >= 16 && it.max_storage_textures >= 4);
  check(it.max_color_targets >= 4 && it.max_vertex_buffers >= 16);
  check(it.max_vertex_attributes >= 16 && it.max_varyings >= 15);
  const std::uint32_t least_of_meshes =
      std::min({it.max_mesh_groups, it.max_mesh_total_groups, it.max_mesh_invocations,
                it.max_mesh_vertices, it.max_mesh_primitives, it.max_mesh_memory});
  check(least_of_meshes > 0 || !info.has(capability::mesh_shader));
  check(it.max_task_payload == 0 || least_of_meshes > 0);
}

void check_description(const Device& device) {
  const DeviceInfo& info = device.info();
  check(info.backend == "vulkan" && !info.name.empty() && !info.vendor.empty());
  check(info.vendor_id != 0 && !info.driver.empty() && info.memory_size > 0);
  check(info.unified_memory || info.kind != DeviceKind::cpu);
  check(std::ranges::is_sorted(info.capabilities) && info.shader_formats.at(0) == "spirv");
  const FormatSupport rgba = info.support(Format::rgba8unorm);
  check(rgba.available && rgba.sampled && rgba.filterable && rgba.storage && rgba.target);
  check(rgba.blendable && (rgba.samples & 4) != 0 && info.formats.size() == kFormatCount);
  check_limits(info);

  const Buffer buffer = must(device.create_buffer({.label = "largest", .size = 8 << 20}));
  const MemoryUse use = must(device.memory_by_label()).at(0);
  check(use.label == "largest" && use.bytes == 8 << 20 && use.count == 1);
  const MemoryHeap heap = must(device.memory()).at(use.heap);
  check(heap.device_local && heap.size >= heap.buffer_bytes && heap.buffer_bytes >= use.bytes);
  check(heap.budget + heap.usage > 0 && must(device.workers()).empty());
  check(fails(device.native("abacus"), ErrorCode::not_found));
}

}  // namespace

void use_devices(const Setting& setting) {
  use_a_backend();
  check_description(setting.device);

  const DeviceInfo& first = setting.device.info();
  const DeviceDesc desc{
      .name = "vulkan:" + std::to_string(first.index),
      .disable = {"reorder", std::string(capability::int64)},
      .robust = false,
      .validate = false,
      .on_message = [](Severity severity, std::string_view) { check(severity != Severity::error); },
      .staging_size = 1 << 20,
      .backends = {},
      .cache_directory = setting.scratch / "pipelines",
      .cache_size = 16 << 20,
      .build_threads = 1};
  const Device device = must(open_device(desc));
  check(device.info().device_id == first.device_id && !device.info().has(capability::int64));
  check(device.info().robustness == Robustness::none);
  const Kernel kernel = must(device.create_kernel({.bundle = setting.shaders}));
  must(device.save_cache());
  check(!std::filesystem::is_empty(desc.cache_directory));
  check(device.counters().shader_modules == 1 && device.counters().cache_bytes_loaded == 0);
}

}  // namespace compatibility
