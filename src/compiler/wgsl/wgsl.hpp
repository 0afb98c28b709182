#pragma once

#include <filesystem>
#include <string_view>

#include "compiler/spirv/binary.hpp"
#include "halyard/compiler.hpp"

namespace halyard::compiler::wgsl {

/// Compiles `text`, the contents of the WGSL file `path`, to SPIR-V 1.4 that keeps its names and
/// unused bindings. Errors name the file.
Result<spirv::Words> compile(const std::filesystem::path& path, std::string_view text,
                             const WgslOptions& options);

}  // namespace halyard::compiler::wgsl
