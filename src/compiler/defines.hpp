#pragma once

#include <span>
#include <string>

#include "halyard/compiler.hpp"

namespace halyard::compiler {

/// A `#define` line for each, which GLSL, C++ and CUDA read alike.
Result<std::string> define_lines(std::span<const Define> defines);

}  // namespace halyard::compiler
