#pragma once

#include <cstdint>

namespace halyard::bench {

/// How a peer finds the physical device that Halyard opened.
struct DeviceIdentity {
  std::uint32_t vendor_id = 0;
  std::uint32_t device_id = 0;
  std::uint32_t ordinal = 0;  ///< Among devices with the same ids, in the loader's order.
};

}  // namespace halyard::bench
