#pragma once

#include <vulkan/vulkan_core.h>

#include "backends/vulkan/objects.hpp"
#include "halyard/backend_profiling.h"

namespace halyard::vulkan {

/// Reads the clock that a device's timestamps come from, together with the host's.
class Clocks {
 public:
  /// Uses the members of `device` up to its functions.
  explicit Clocks(const Device& device);

  /// Fails as unsupported without calibrated timestamps.
  void read(HalyardClocks& clocks) const;

 private:
  const Device& device_;
  PFN_vkGetCalibratedTimestampsKHR get_ = nullptr;
  bool reads_host_ = false;  ///< Whether the driver can read the host's steady clock too.
};

}  // namespace halyard::vulkan
