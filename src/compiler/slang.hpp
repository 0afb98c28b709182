#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "compiler/diagnostics.hpp"
#include "compiler/spirv/binary.hpp"

/// HLSL and Slang, through Slang's command.
namespace halyard::compiler {

/// What tells the `slangc` in use from its other builds, found without running it. Empty if there
/// is none.
std::string slangc_identity();

/// Compiles `text`, the decoded contents of `source`, to unoptimised SPIR-V that keeps its names
/// and unused bindings. Errors name the file.
Result<spirv::Words> compile_slang(const Source& source, std::string_view text,
                                   const PackDesc& desc, Findings& findings);

}  // namespace halyard::compiler
