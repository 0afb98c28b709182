#include "functions.hpp"

#include <dlfcn.h>

#include <stdexcept>

namespace halyard::node {

Functions::Functions(const std::string& path) {
  void* const library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  // NOLINTNEXTLINE(concurrency-mt-unsafe): each thread has its own message
  if (library == nullptr) throw std::runtime_error(dlerror());
  const auto find = [&]<class Function>(Function& function, const char* name) {
    function = reinterpret_cast<Function>(dlsym(library, name));
  };
#define HALYARD_FUNCTION(name) find(name, "wgpu" #name);
#include "functions.inc"
  HALYARD_FUNCTION(DevicePoll)
#undef HALYARD_FUNCTION
  if (CreateInstance == nullptr) throw std::runtime_error(path + " is not a webgpu.h library");
  is_wgpu_native = DevicePoll != nullptr && dlsym(library, "halyardWebGpuGetCounters") == nullptr;
}

}  // namespace halyard::node
