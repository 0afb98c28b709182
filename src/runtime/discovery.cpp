#include <algorithm>
#include <array>
#include <charconv>
#include <functional>
#include <optional>

#include "backends/vulkan/backend.hpp"
#include "runtime/backend.hpp"
#include "runtime/device.hpp"
#include "runtime/failure.hpp"
#include "runtime/internals.hpp"

namespace halyard {
namespace detail {
namespace {

/// What DeviceDesc::disable accepts beside capabilities. No device applies "dynamic-state".
constexpr std::array<std::string_view, 4> kOptimisations{"reorder", "planner", "update-after-bind",
                                                         "dynamic-state"};

using Backends = std::vector<const HalyardBackend*>;

auto named(std::string_view name) {
  return [name](const HalyardBackend* backend) { return backend->name == name; };
}

Result<Backends> backends_of(const BackendsDesc& desc) {
  Backends backends{&vulkan::backend()};
  for (const HalyardBackend* extra : desc.extra) {
    if (extra == nullptr || extra->name == nullptr) {
      return fail(ErrorCode::invalid_argument, {"an extra backend is null or has no name"});
    }
    std::erase_if(backends, named(extra->name));
    backends.push_back(extra);
  }
  for (const auto& [key, value] : desc.options) {
    const std::size_t dot = key.find('.');
    if (dot == std::string::npos || std::ranges::none_of(backends, named(key.substr(0, dot)))) {
      return fail(ErrorCode::invalid_argument,
                  {Name{"option", key}, " does not start with a backend's name and a dot"});
    }
  }
  return backends;
}

struct Survey {
  std::vector<std::unique_ptr<Instance>> instances;
  DeviceList list;
};

Survey survey(const Backends& backends, const DeviceDesc& desc) {
  Survey found;
  for (const HalyardBackend* backend : backends) {
    auto instance = Instance::create(*backend, desc);
    if (!instance) {
      found.list.unavailable.push_back({backend->name, instance.error()});
      continue;
    }
    for (std::uint32_t index = 0; index < (*instance)->devices().size(); ++index) {
      DeviceInfo info = (*instance)->describe(index);
      auto& devices = found.list.devices;
      const auto rank = std::ranges::upper_bound(devices, info.kind, {}, &DeviceInfo::kind);
      devices.insert(rank, std::move(info));
    }
    found.instances.push_back(std::move(*instance));
  }
  return found;
}

/// Narrows `backends` to the one in a device's name, and returns the index in it, if it has one.
Result<std::optional<std::uint32_t>> apply_name(std::string_view name, Backends& backends) {
  if (name.empty()) return std::nullopt;
  const std::string_view backend = name.substr(0, name.find(':'));
  const auto found = std::ranges::find_if(backends, named(backend));
  if (found == backends.end()) {
    return fail(ErrorCode::not_found,
                {"there is no ", Name{"backend", backend.empty() ? name : backend},
                 "; the backends are: ", listed(backends, [](auto* b) { return b->name; })});
  }
  std::erase_if(backends, std::not_fn(named(backend)));
  if (backend == name) return std::nullopt;

  std::uint32_t index = 0;
  const char* end = name.data() + name.size();
  const auto parsed = std::from_chars(name.data() + backend.size() + 1, end, index);
  if (parsed.ec != std::errc() || parsed.ptr != end) {
    return fail(ErrorCode::invalid_argument,
                {Name{"the device name", name}, " is neither BACKEND nor BACKEND:INDEX"});
  }
  return index;
}

Result<DeviceInfo> choose(const DeviceList& list, std::optional<std::uint32_t> index) {
  if (list.devices.empty()) {
    return fail(list.unavailable.front().reason.code,
                {"no device can be opened: ", listed(list.unavailable, [](const auto& backend) {
                   return join({backend.backend, ": ", backend.reason.message});
                 })});
  }
  if (!index) return list.devices.front();
  const auto found = std::ranges::find(list.devices, *index, &DeviceInfo::index);
  if (found != list.devices.end()) return *found;
  return fail(ErrorCode::not_found,
              {"there is no device ", list.devices.front().backend, ":", *index,
               "; the devices are: ", listed(list.devices, [](const DeviceInfo& info) {
                 return join({info.backend, ":", info.index, " (", info.name, ")"});
               })});
}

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
  }
  if (!desc.robust) info.robustness = Robustness::none;
  return {};
}

Result<Device> open(const DeviceDesc& desc) {
  if (desc.staging_size == 0) return fail(ErrorCode::invalid_argument, {"staging_size is 0"});
  auto backends = backends_of(desc.backends);
  HALYARD_TRY(backends);
  const auto index = apply_name(desc.name, *backends);
  HALYARD_TRY(index);

  Survey found = survey(*backends, desc);
  auto info = choose(found.list, *index);
  HALYARD_TRY(info);
  HALYARD_TRY(apply_switches(desc, *info));

  auto& instance = *std::ranges::find_if(
      found.instances, [&](const auto& each) { return each->table().name == info->backend; });
  const HalyardDeviceInfo& described = instance->devices()[info->index];
  auto cache = std::make_unique<PipelineCache>(desc, instance->table(), described);
  const std::optional<std::vector<std::byte>> cached = cache->load();
  auto backend = BackendDevice::open(std::move(instance), *info, cached);
  if (!backend) return fail({"opening ", info->name}, backend.error());

  const auto device =
      std::make_shared<DeviceState>(std::move(*backend), std::move(*info), std::move(cache), desc);
  if (cached) device->count({.cache_bytes_loaded = cached->size()});
  return Internals::wrap<Device>(device);
}

}  // namespace
}  // namespace detail

Result<DeviceList> list_devices(const BackendsDesc& desc) {
  return detail::guarded([&]() -> Result<DeviceList> {
    const auto backends = detail::backends_of(desc);
    HALYARD_TRY(backends);
    return detail::survey(*backends, {.backends = desc}).list;
  });
}

Result<Device> open_device(const DeviceDesc& desc) {
  return detail::guarded([&] { return detail::open(desc); });
}

}  // namespace halyard
