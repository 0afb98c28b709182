#pragma once

#include <expected>
#include <memory>
#include <string>
#include <string_view>

namespace halyard::os {

/// As open_library, for a library that has no file on disk. It is closed with its last reference.
/// Throws std::system_error if the code cannot be handed to the system's loader.
std::expected<std::shared_ptr<void>, std::string> open_library_in_memory(std::string_view code);

}  // namespace halyard::os
