#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "halyard/error.hpp"

/// Shader sources to bundles. This is a library of its own, `halyard::compiler`: a program that
/// ships bundles does not link it. Any thread may call it.
namespace halyard::compiler {

struct Source {
  /// The ending gives the language: `.comp`, `.vert` and `.frag` are GLSL, `.spv` is SPIR-V. An
  /// entry point called `main` takes the file's name up to its first dot.
  std::filesystem::path path{};
  /// The file's contents, for a source that is not on disk.
  std::optional<std::string> contents{};
};

struct Define {
  std::string name{};
  std::string value{};
};

struct PackDesc {
  std::vector<Source> sources{};
  std::vector<Define> defines{};
  /// Searched after the including file's own folder.
  std::vector<std::filesystem::path> include_directories{};
};

struct Packed {
  /// The bundle, for Bundle::from_bytes or a `.hyb` file. Equal input gives equal bytes.
  std::vector<std::byte> bytes{};
  /// Every file that was read, includes too.
  std::vector<std::filesystem::path> dependencies{};
};

/// Compiles, validates and reflects the sources. An error names the file and the line.
HALYARD_API Result<Packed> pack(const PackDesc& desc);

}  // namespace halyard::compiler
