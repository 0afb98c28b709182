#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "functions.hpp"
#include "halyard/backend.h"

namespace halyard::cuda {

/// What a device can do. Finding that out needs no context.
class Adapter {
 public:
  Adapter(const Functions& cu, int ordinal);
  Adapter(const Adapter&) = delete;
  Adapter& operator=(const Adapter&) = delete;
  ~Adapter() = default;

  CUdevice handle() const { return handle_; }
  const HalyardDeviceInfo& info() const { return info_; }
  std::uint32_t attribute(CUdevice_attribute which) const;
  /// Empty if it meets the floor.
  std::string why_unusable() const;

 private:
  std::uint32_t architecture() const;  ///< 90 for compute capability 9.0.

  const Functions& cu_;
  CUdevice handle_ = 0;
  std::string name_;
  std::string driver_;
  std::vector<std::string> targets_;
  std::vector<const char*> capabilities_;
  HalyardDeviceInfo info_{};
};

}  // namespace halyard::cuda
