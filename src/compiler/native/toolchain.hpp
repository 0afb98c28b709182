#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "halyard/compiler.hpp"

namespace halyard::compiler::native {

/// How to have one compiler make code for one target.
struct Toolchain {
  /// The program and its options, less the files and folders.
  std::vector<std::string> command{};
  /// What to make. They follow the source, as libraries must.
  std::vector<std::string> output_flags{};
  /// Goes before a folder that only `#include "file"` searches.
  std::string quote_option{};
  /// Goes before OLD=NEW, to rename a folder in the code.
  std::string rename_option{};
  /// With `command`, this tells its output from any other's. Empty if that is not possible.
  std::string identity{};
};

/// One for each piece of code that a `.cpp` or `.cu` source becomes. The error is `unavailable` if
/// the compiler is missing.
Result<std::vector<Toolchain>> toolchains_for(const std::filesystem::path& source,
                                              const PackDesc& desc);

}  // namespace halyard::compiler::native
