#pragma once

#include <optional>
#include <span>

#include "cli/console/jobs.hpp"
#include "job/file/packed_shader.hpp"

namespace halyard::cli {

/// Prints what packing warned of. Nothing is printed twice.
void print_warnings(std::span<const compiler::Diagnostic> warnings,
                    const std::optional<Error>& cache_error);
void print_warnings(std::span<const PackedShader> shaders);

}  // namespace halyard::cli
