#include "backends/vulkan/pinning.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <new>

#if __has_include(<link.h>)
#include <link.h>
#endif

namespace halyard::vulkan {
namespace {

/// Their paths. Pinning is a precaution, so if memory runs out this makes do with fewer.
std::vector<std::string> loaded_libraries() noexcept {
  std::vector<std::string> paths;
#if __has_include(<link.h>)
  const auto note = [](dl_phdr_info* library, std::size_t, void* list) {
    try {
      static_cast<std::vector<std::string>*>(list)->emplace_back(library->dlpi_name);
      return 0;
    } catch (const std::bad_alloc&) {
      return 1;
    }
  };
  dl_iterate_phdr(note, &paths);
#endif
  return paths;
}

}  // namespace

PinNewLibraries::PinNewLibraries() : before_(loaded_libraries()) {}

PinNewLibraries::~PinNewLibraries() {
  for (const std::string& path : loaded_libraries()) {
    // The reference that this takes is never given back.
    if (std::ranges::count(before_, path) == 0) dlopen(path.c_str(), RTLD_LAZY | RTLD_NOLOAD);
  }
}

}  // namespace halyard::vulkan
