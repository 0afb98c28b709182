#include "runtime/discovery.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <functional>
#include <optional>

#include "runtime/backend.hpp"
#include "runtime/backend_list.hpp"
#include "runtime/device.hpp"
#include "runtime/failure.hpp"
#include "runtime/internals.hpp"

namespace halyard {
namespace detail {
namespace {

/// What DeviceDesc::disable accepts beside capabilities.
constexpr std::array<std::string_view, 4> kOptimisations{"reorder", "planner", "update-after-bind",
                                                         "dynamic-state"};

/// The backends that have been started, and their devices.
struct Survey {
  std::vector<std::unique_ptr<Instance>> instances;
  DeviceList list;
  const void* native = nullptr;

  void add(const Backends::Candidate& candidate, const DeviceDesc& desc) {
    auto instance = candidate.start(desc, native);
    if (!instance) return list.unavailable.push_back({candidate.name, instance.error()});
    const auto rank = [](const DeviceInfo& info) {
      return std::pair(info.has(capability::host_code), info.kind);
    };
    for (std::uint32_t index = 0; index < (*instance)->devices().size(); ++index) {
      DeviceInfo info = (*instance)->describe(index);
      const auto place = std::ranges::upper_bound(list.devices, rank(info), {}, rank);
      list.devices.insert(place, std::move(info));
    }
    instances.push_back(std::move(*instance));
  }
};

std::string reasons(const std::vector<DeviceList::Unavailable>& unavailable) {
  std::string text;
  for (const auto& [backend, reason] : unavailable) {
    text += join({text.empty() ? "" : "; ", backend, ": ", reason.message});
  }
  return text;
}

Result<DeviceInfo> choose_best(const Backends& backends, const DeviceDesc& desc, Survey& found) {
  const std::vector<DeviceInfo>& devices = found.list.devices;
  const auto has_choice = [&] {
    return !devices.empty() && !devices.front().has(capability::host_code);
  };
  for (const Backends::Candidate& candidate : backends.candidates) {
    found.add(candidate, desc);
    // Nothing later can rank higher, and a driver can take a tenth of a second to start.
    if (has_choice() && devices.front().kind == DeviceKind::discrete_gpu) break;
  }
  if (has_choice()) return devices.front();

  std::vector<DeviceList::Unavailable>& unavailable = found.list.unavailable;
  for (const DeviceInfo& info : devices) {
    unavailable.push_back({join({info.backend, ":", info.index}),
                           {ErrorCode::unavailable,
                            "its kernels are native code that runs in this process, so it is "
                            "opened only by name"}});
  }
  return fail(unavailable.front().reason.code, {"no device can be opened: ", reasons(unavailable)});
}

/// The index in "BACKEND:INDEX", or none in "BACKEND".
Result<std::optional<std::uint32_t>> index_in(std::string_view name) {
  const std::size_t colon = name.find(':');
  if (colon == std::string_view::npos) return std::nullopt;
  std::uint32_t index = 0;
  const char* end = name.data() + name.size();
  const auto parsed = std::from_chars(name.data() + colon + 1, end, index);
  if (parsed.ec != std::errc() || parsed.ptr != end) {
    return fail(ErrorCode::invalid_argument,
                {Name{"the device name", name}, " is neither BACKEND nor BACKEND:INDEX"});
  }
  return index;
}

Result<DeviceInfo> choose_named(const Backends& backends, const DeviceDesc& desc, Survey& found) {
  const std::string backend = desc.name.substr(0, desc.name.find(':'));
  const Backends::Candidate* candidate = backends.find(backend);
  if (candidate == nullptr) {
    return fail(
        ErrorCode::not_found,
        {"there is no ", Name{"backend", backend.empty() ? desc.name : backend},
         "; the backends are: ",
         listed(backends.candidates, [](const Backends::Candidate& each) { return each.name; }),
         backends.ignored.empty() ? "" : "; ignored ", reasons(backends.ignored)});
  }
  const auto index = index_in(desc.name);
  HALYARD_TRY(index);

  found.add(*candidate, desc);
  const auto& [devices, unavailable] = found.list;
  if (devices.empty()) {
    return fail(unavailable.front().reason.code,
                {"no device can be opened: ", reasons(unavailable)});
  }
  const std::uint32_t wanted = index->value_or(devices.front().index);
  const auto match = std::ranges::find(devices, wanted, &DeviceInfo::index);
  if (match != devices.end()) return *match;
  return fail(ErrorCode::not_found,
              {"there is no device ", backend, ":", wanted,
               "; the devices are: ", listed(devices, [](const DeviceInfo& info) {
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
    if (name == "dynamic-state") {
      for (const std::string_view piece : capability::dynamic_state)
        std::erase(info.capabilities, piece);
    }
    if (name == capability::graphics) info.formats.clear();
  }
  if (!desc.robust) info.robustness = Robustness::none;
  return {};
}

/// A device to open, as it will be, and its backend.
struct Choice {
  std::unique_ptr<Instance> instance;
  DeviceInfo info;
};

Result<Choice> choose(const DeviceDesc& desc, const void* native) {
  if (desc.staging_size == 0) return fail(ErrorCode::invalid_argument, {"staging_size is 0"});
  const auto backends = backends_of(desc.backends);
  HALYARD_TRY(backends);
  Survey found{.native = native};
  auto info = (desc.name.empty() ? choose_best : choose_named)(*backends, desc, found);
  HALYARD_TRY(info);
  HALYARD_TRY(apply_switches(desc, *info));

  auto& instance = *std::ranges::find_if(
      found.instances, [&](const auto& each) { return each->table().name == info->backend; });
  return Choice{std::move(instance), std::move(*info)};
}

Result<Device> open(Result<Choice> choice, const DeviceDesc& desc) {
  HALYARD_TRY(choice);
  auto& [instance, info] = *choice;
  const HalyardDeviceInfo& described = instance->devices()[info.index];
  auto cache = std::make_unique<PipelineCache>(desc, instance->table(), described);
  const std::optional<std::vector<std::byte>> cached = cache->load();
  auto backend = BackendDevice::open(std::move(instance), info, cached);
  if (!backend) return fail({"opening ", info.name}, backend.error());

  const auto device =
      std::make_shared<DeviceState>(std::move(*backend), std::move(info), std::move(cache), desc);
  if (cached) device->count({.cache_bytes_loaded = cached->size()});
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

Result<DeviceList> list_devices(const BackendsDesc& desc) {
  return detail::guarded([&]() -> Result<DeviceList> {
    const auto backends = detail::backends_of(desc);
    HALYARD_TRY(backends);
    detail::Survey found;
    for (const auto& candidate : backends->candidates) found.add(candidate, {.backends = desc});
    std::ranges::copy(backends->ignored, std::back_inserter(found.list.unavailable));
    return std::move(found.list);
  });
}

Result<Device> open_device(const DeviceDesc& desc) {
  return detail::guarded([&] { return detail::open(detail::choose(desc, nullptr), desc); });
}

}  // namespace halyard
