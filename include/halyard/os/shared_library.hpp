#pragma once

#include <dlfcn.h>

#include <expected>
#include <string>

/// Loads a driver's shared library. Like all of `halyard/os/`, this is for backends and links
/// nothing.
namespace halyard::os {

/// Loads a shared library and resolves all of its symbols now, so that a missing symbol is an error
/// here and not a crash later. Returns the library's handle, or the system's reason for failing.
inline std::expected<void*, std::string> open_library(const std::string& path) {
  if (void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL)) return library;
  return std::unexpected(dlerror());  // NOLINT(concurrency-mt-unsafe): the message is per thread
}

/// Returns the address of a symbol in a library or its dependencies, or null if there is none.
inline void* find_symbol(void* library, const char* name) { return dlsym(library, name); }

}  // namespace halyard::os
