#pragma once

#include <deque>
#include <vector>

#include "halyard/entry_point.hpp"
#include "halyard/error.hpp"

/// GLSL ES 3.10 from SPIR-V, with the names that docs/guides/gles.md gives to bindings and
/// constants.
namespace halyard::compiler::glsl_es {

/// Gives the entry point a "glsl-es" variant, unless it has one or has no SPIR-V. Its code is kept
/// in `storage`. If every SPIR-V variant needs what GLSL ES cannot say, so does the new one: no
/// device then chooses it, and the error names what is needed.
Result<> add_variant(EntryPoint& entry, std::deque<std::vector<std::byte>>& storage);

}  // namespace halyard::compiler::glsl_es
