#include "os/libraries.hpp"

#include <dlfcn.h>
#include <array>
#include <climits>
#include <cstdlib>
#include <new>

#if __has_include(<link.h>)
#include <link.h>
#endif

namespace halyard::os {

namespace {

/// The loader may know the file by a relative path. So it is resolved while the library is being
/// loaded, before the program can change its working directory.
const std::array<char, PATH_MAX> kOwnFile = []() noexcept {
  std::array<char, PATH_MAX> path{};
  Dl_info info{};
  if (dladdr(&kOwnFile, &info) == 0 || realpath(info.dli_fname, path.data()) == nullptr) {
    path.front() = '\0';
  }
  return path;
}();

}  // namespace

std::filesystem::path own_library() { return kOwnFile.data(); }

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

void keep_loaded(const std::string& path) {
  dlopen(path.c_str(), RTLD_LAZY | RTLD_NOLOAD);  // This reference is never given back.
}

}  // namespace halyard::os
