#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

#include "compiler/source_files.hpp"
#include "halyard/compiler.hpp"

namespace halyard::compiler {

/// The bundle for one GLSL, WGSL or SPIR-V file, whose text has been decoded. It depends on the
/// arguments, on what is looked up through `files` and on the compilers, and on nothing else.
/// Errors name the file.
Result<std::vector<std::byte>> compile(const std::filesystem::path& path, std::string_view contents,
                                       const PackDesc& desc, SourceFiles& files);

}  // namespace halyard::compiler
