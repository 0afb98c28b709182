#pragma once

#include <expected>
#include <filesystem>
#include <system_error>

namespace halyard::os {

/// Where the user's programs keep their caches, or an empty path if there is no such place.
std::filesystem::path user_cache_folder();

/// Makes a new folder for temporary files that only its owner can read, and returns its absolute
/// path.
std::expected<std::filesystem::path, std::error_code> make_scratch_folder();

}  // namespace halyard::os
