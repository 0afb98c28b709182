#include "halyard/device_info.hpp"

#include <algorithm>
#include <utility>

namespace halyard {

std::string_view to_string(DeviceKind kind) {
  switch (kind) {
    case DeviceKind::discrete_gpu: return "discrete_gpu";
    case DeviceKind::integrated_gpu: return "integrated_gpu";
    case DeviceKind::virtual_gpu: return "virtual_gpu";
    case DeviceKind::cpu: return "cpu";
    case DeviceKind::other: break;
  }
  return "other";
}

std::string_view to_string(Robustness robustness) {
  switch (robustness) {
    case Robustness::buffer: return "buffer";
    case Robustness::range: return "range";
    case Robustness::none: break;
  }
  return "none";
}

bool DeviceInfo::has(std::string_view capability) const {
  return std::ranges::find(capabilities, capability) != capabilities.end();
}

FormatSupport DeviceInfo::support(Format format) const {
  const std::size_t at = std::to_underlying(format);
  return at < formats.size() ? formats[at] : FormatSupport{};
}

}  // namespace halyard
