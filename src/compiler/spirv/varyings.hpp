#pragma once

#include <vector>

#include "compiler/spirv/sizes.hpp"
#include "compiler/spirv/usage.hpp"
#include "halyard/entry_point.hpp"
#include "halyard/error.hpp"

namespace halyard::compiler::spirv {

/// The inputs or the outputs that an entry point lists, used or not, apart from built-ins.
Result<std::vector<Varying>> reflect_varyings(const Module& module, const Sizes& sizes,
                                              const Usage& usage, spv::StorageClass direction);

/// Declaring it is not enough: GLSL does that for every vertex shader.
bool writes_point_size(const Module& module, const Usage& usage);

}  // namespace halyard::compiler::spirv
