#pragma once

#include <array>
#include <cstdint>
#include <mutex>
#include <set>

#include "backends/vulkan/set_limits.hpp"

namespace halyard::vulkan {

/// Lavapipe maps code for each format and size of texture that a shader samples, keeps it as long
/// as the device, and aborts when Linux refuses it a mapping. It does so while commands run, which
/// is too late for an error, so this counts a device's shapes beforehand.
class SampledShapes {
 public:
  /// The format, and the size along each axis.
  using Shape = std::array<std::uint32_t, 4>;

  /// Throws if the shape is new and there is no room for it.
  void admit(const Shape& shape, const SetLimits& limits);

 private:
  std::mutex mutex_;
  std::set<Shape> seen_;
};

}  // namespace halyard::vulkan
