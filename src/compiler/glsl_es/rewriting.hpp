#pragma once

#include <string>

#include "compiler/glsl_es/naming.hpp"

namespace halyard::compiler::glsl_es {

/// Turns what SPIRV-Cross wrote for `module` into a payload: one that takes its bindings, constants
/// and push constants from the backend, and keeps Halyard's conventions.
std::string rewrite(const std::string& text, const EntryPoint& entry, const NamedModule& module);

}  // namespace halyard::compiler::glsl_es
