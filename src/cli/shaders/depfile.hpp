#pragma once

#include <filesystem>
#include <span>
#include <string>

namespace halyard::cli {

/// A Make rule that says what `target` is made from, which Ninja and CMake read too. The
/// dependencies are made absolute, since those tools differ in where they start from.
std::string make_rule(const std::filesystem::path& target,
                      std::span<const std::filesystem::path> dependencies);

}  // namespace halyard::cli
