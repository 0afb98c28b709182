#include "backends/vulkan/pinning.hpp"

#include <algorithm>

#include "os/libraries.hpp"

namespace halyard::vulkan {
PinNewLibraries::PinNewLibraries() : before_(os::loaded_libraries()) {}

PinNewLibraries::~PinNewLibraries() {
  for (const std::string& path : os::loaded_libraries()) {
    if (std::ranges::count(before_, path) == 0) os::keep_loaded(path);
  }
}

}  // namespace halyard::vulkan
