#pragma once

#include <filesystem>
#include <string>
#include <vector>

/// The shared libraries in this process. halyard/os/shared_library.hpp loads one.
namespace halyard::os {

/// The absolute path of the shared library that this code is linked into, or an empty path.
std::filesystem::path own_library();

/// The paths of the libraries that are loaded now. If memory runs out, it returns fewer.
std::vector<std::string> loaded_libraries() noexcept;

/// Keeps a library that is loaded now in the process for good.
void keep_loaded(const std::string& path);

}  // namespace halyard::os
