#include "halyard/device_info.hpp"

#include <algorithm>
#include <utility>

#include "runtime/handles/failure.hpp"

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

std::string to_string(const MatrixShape& shape) {
  return detail::join({shape.m, "x", shape.n, "x", shape.k, " ", to_string(shape.a), "*",
                       to_string(shape.b), "+", to_string(shape.c), "->", to_string(shape.result),
                       shape.saturates ? " saturating" : ""});
}

bool DeviceInfo::has(std::string_view capability) const {
  return std::ranges::find(capabilities, capability) != capabilities.end();
}

FormatSupport DeviceInfo::support(Format format) const {
  const std::size_t at = std::to_underlying(format);
  return at < formats.size() ? formats[at] : FormatSupport{};
}

}  // namespace halyard
