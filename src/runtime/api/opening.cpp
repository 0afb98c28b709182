#include "runtime/api/opening.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <optional>

#include "runtime/api/device_impl.hpp"
#include "runtime/api/exit_handlers.hpp"
#include "runtime/handles/failure.hpp"
#include "runtime/handles/internals.hpp"
#include "runtime/loader/discovery.hpp"
#include "runtime/loader/forks.hpp"

namespace halyard {
namespace detail {
namespace {

/// What DeviceDesc::disable accepts beside capabilities.
constexpr std::array<std::string_view, 4> kOptimisations{"reorder", "planner", "update-after-bind",
                                                         "dynamic-state"};

Result<> apply_switches(const DeviceDesc& desc, DeviceInfo& info) {
  for (const std::string& name : desc.disable) {
    if (!info.has(name) && std::ranges::count(capability::all, name) == 0 &&
        std::ranges::count(kOptimisations, name) == 0) {
      return fail(ErrorCode::invalid_argument,
                  {"cannot disable \"", name, "\": it is neither a capability nor one of ",
                   listed(kOptimisations, std::identity())});
    }
  }
  for (const std::string& name : desc.disable) {
    std::erase(info.capabilities, name);
    if (name == capability::packed_dot) {
      std::erase(info.capabilities, capability::packed_dot_accelerated);
    }
    if (name == "dynamic-state") {
      for (const std::string_view piece : capability::dynamic_state)
        std::erase(info.capabilities, piece);
    }
    if (name == capability::graphics) info.formats.clear();
    if (name == capability::cooperative_matrix) info.matrix_shapes.clear();
  }
  if (!desc.robust) {
    info.robustness = Robustness::none;
    std::erase(info.capabilities, capability::robust_buffer_range);
  }
  return {};
}

/// The device as it will be once it is open.
Result<Choice> choose(const DeviceDesc& desc, const void* native) {
  if (desc.staging_size == 0) return fail(ErrorCode::invalid_argument, {"staging_size is 0"});
  auto choice = choose_device(desc, native);
  HALYARD_TRY(choice);
  HALYARD_TRY(apply_switches(desc, choice->info));
  return choice;
}

Result<Device> open(Result<Choice> choice, const DeviceDesc& desc) {
  HALYARD_TRY(choice);
  auto& [instance, info] = *choice;
  const HalyardDeviceInfo& described = instance->devices()[info.index];
  auto cache = std::make_unique<PipelineCache>(desc, instance->table(), described);
  const std::optional<std::vector<std::byte>> cached = cache->load();
  // As described, since `disable` may have taken the capability from `info`.
  const bool has_driver = !instance->describe(info.index).has(capability::host_code);
  auto backend = BackendDevice::open(std::move(instance), info, cached);
  if (!backend) return fail({"opening ", info.name}, backend.error());

  auto on_lost = desc.on_lost;
  const auto device =
      make_process_bound<DeviceImpl>(std::move(*backend), std::move(info), std::move(cache), desc);
  if (has_driver) {
    device->counted_as_open.emplace();
    if (note_driver_in_use(device->info.backend)) skip_drivers_exit_in_children();
    if (desc.validate) shut_down_at_exit(device);
  }
  if (cached) device->count({.cache_bytes_loaded = cached->size()});
  device->callbacks.set_on_lost(std::move(on_lost));  // Last, as it is not for a failure to open.
  return Internals::wrap<Device>(device);
}

Result<Choice> choose_native(std::string_view backend, const void* native, DeviceDesc desc) {
  if (!desc.name.empty() || desc.validate) {
    return fail(ErrorCode::invalid_argument,
                {"an application chooses its own device and layers, so the DeviceDesc cannot ",
                 desc.validate ? "validate" : "have a name"});
  }
  desc.name = backend;
  return choose(desc, native);
}

}  // namespace

Result<Device> adopt_device(std::string_view backend, const void* native, const DeviceDesc& desc) {
  return open(choose_native(backend, native, desc), desc);
}

Result<> request_for_device(std::string_view backend, void* native, const DeviceDesc& desc) {
  const auto choice = choose_native(backend, native, desc);
  HALYARD_TRY(choice);
  return choice->instance->request(choice->info, native);
}

}  // namespace detail

Result<Device> open_device(const DeviceDesc& desc) {
  return detail::guarded([&] { return detail::open(detail::choose(desc, nullptr), desc); });
}

}  // namespace halyard
