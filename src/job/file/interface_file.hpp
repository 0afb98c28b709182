#pragma once

#include <filesystem>
#include <string_view>

#include "halyard/compiler.hpp"
#include "halyard/entry_point.hpp"

namespace halyard::jobs {

/// Reads an entry point, without its variants, from a file in the form of `inspect --json`. `name`
/// chooses among several. Keys that are left out take their defaults.
EntryPoint read_interface(const std::filesystem::path& path, std::string_view name);

bool is_interface_file(const std::filesystem::path& path);

/// Adds all of an interface file's entry points to `desc`, or any other file as a source.
void add_source(compiler::PackDesc& desc, const std::filesystem::path& path);

}  // namespace halyard::jobs
