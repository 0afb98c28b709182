#pragma once

#include <string>
#include <vector>

namespace halyard::vulkan {

/// Keeps the libraries that are loaded during its life in the process for good.
///
/// The loader unloads a driver with its last instance, and NVIDIA's does not survive that often:
/// after about thirty instances, one after another, it can no longer be loaded at all.
class PinNewLibraries {
 public:
  PinNewLibraries();
  PinNewLibraries(const PinNewLibraries&) = delete;
  PinNewLibraries& operator=(const PinNewLibraries&) = delete;
  ~PinNewLibraries();

 private:
  std::vector<std::string> before_;
};

}  // namespace halyard::vulkan
