#pragma once

#include <array>

#include "compiler/spirv/sizes.hpp"
#include "compiler/spirv/usage.hpp"
#include "halyard/entry_point.hpp"
#include "halyard/error.hpp"

namespace halyard::compiler::spirv {

/// The group size of an entry point of a stage that has workgroups.
Result<std::array<Size, 3>> reflect_group_size(const Module& module, const Sizes& sizes,
                                               const Usage& usage);

}  // namespace halyard::compiler::spirv
