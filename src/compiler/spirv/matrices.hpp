#pragma once

#include <vector>

#include "compiler/spirv/sizes.hpp"
#include "halyard/entry_point.hpp"
#include "halyard/error.hpp"

namespace halyard::compiler::spirv {

/// Each distinct multiply-add of cooperative matrices, and then each type that is in none. Vulkan
/// judges a module whole, so each of its entry points needs them all.
Result<std::vector<MatrixUse>> reflect_matrices(const Module& module, const Sizes& sizes);

}  // namespace halyard::compiler::spirv
