#pragma once

#include <filesystem>
#include <span>
#include <string_view>

#include "compiler/spirv/module.hpp"
#include "halyard/compiler.hpp"

namespace halyard::compiler::wgsl {

/// Compiles `text`, the contents of the WGSL file `path`, to SPIR-V 1.4 that keeps its names and
/// unused bindings. Errors name the file.
Result<spirv::Words> compile(const std::filesystem::path& path, std::string_view text,
                             const WgslOptions& options);

/// Raises the minimum size of each binding that ends in a run-time array to hold one element, as
/// WebGPU does: an index cannot be clamped into an empty array.
void require_one_element(const spirv::Module& module, std::span<EntryPoint> entry_points);

}  // namespace halyard::compiler::wgsl
