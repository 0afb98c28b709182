#include "runtime/loader/discovery.hpp"

#include <algorithm>
#include <charconv>
#include <iterator>
#include <optional>

#include "halyard/capability.hpp"
#include "runtime/handles/failure.hpp"
#include "runtime/loader/backend_list.hpp"

namespace halyard {
namespace detail {
namespace {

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

}  // namespace

Result<Choice> choose_device(const DeviceDesc& desc, const void* native) {
  const auto backends = backends_of(desc.backends);
  HALYARD_TRY(backends);
  Survey found{.native = native};
  auto info = (desc.name.empty() ? choose_best : choose_named)(*backends, desc, found);
  HALYARD_TRY(info);

  auto& instance = *std::ranges::find_if(
      found.instances, [&](const auto& each) { return each->table().name == info->backend; });
  return Choice{std::move(instance), std::move(*info)};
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

}  // namespace halyard
