#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>

#include "halyard/bytes.hpp"

/// What `pack` writes for build systems.
namespace halyard::cli {

/// A Make rule that says what `target` is made from, which Ninja and CMake read too. The
/// dependencies are made absolute, since those tools differ in where they start from.
std::string make_rule(const std::filesystem::path& target,
                      std::span<const std::filesystem::path> dependencies);

/// Whether `name` is a C++ identifier, or several joined by `::`.
bool is_qualified_name(std::string_view name);

/// C++ that defines `std::span<const std::byte> function()` to return the bundle.
std::string embedding_source(std::string_view function, Bytes bundle);

}  // namespace halyard::cli
