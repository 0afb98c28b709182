#pragma once

#include <filesystem>
#include <string_view>

#include "halyard/entry_point.hpp"

namespace halyard::cli {

/// Reads an entry point, without its variants, from a file in the form of `inspect --json`. `name`
/// chooses among several. Keys that are left out take their defaults.
EntryPoint read_interface(const std::filesystem::path& path, std::string_view name);

}  // namespace halyard::cli
