#pragma once

#include <vector>

#include "compiler/spirv/sizes.hpp"
#include "compiler/spirv/usage.hpp"
#include "halyard/entry_point.hpp"
#include "halyard/error.hpp"

namespace halyard::compiler::spirv {

/// The inputs that a vertex shader's interface lists, used or not, apart from built-ins.
Result<std::vector<Varying>> reflect_vertex_inputs(const Module& module, const Sizes& sizes,
                                                   const Usage& usage);

}  // namespace halyard::compiler::spirv
