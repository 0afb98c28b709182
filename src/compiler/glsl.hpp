#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/diagnostics.hpp"
#include "halyard/compiler.hpp"

namespace halyard::compiler {

/// Of the library in use, which need not be the one that this was built against.
std::string glslang_version();

/// Compiles `text`, the decoded GLSL file `path`, to unoptimised SPIR-V 1.5 that keeps its
/// names and unused declarations. `desc` gives the defines and include directories.
/// Errors name the file.
Result<std::vector<std::uint32_t>> compile_glsl(const std::filesystem::path& path,
                                                std::string_view text, const PackDesc& desc,
                                                Findings& findings);

}  // namespace halyard::compiler
