#pragma once

#include <array>
#include <vector>

#include "compiler/spirv/sizes.hpp"
#include "compiler/spirv/usage.hpp"
#include "halyard/entry_point.hpp"
#include "halyard/error.hpp"

namespace halyard::compiler::spirv {

/// The group size of an entry point of a stage that has workgroups.
Result<std::array<SizeTerm, 3>> reflect_group_size(const Module& module, const Sizes& sizes,
                                                   const Usage& usage);

/// A lower bound on the bytes of the workgroup variables that an entry point uses: padding is the
/// driver's choice, and a length that no SizeTerm expresses counts as one.
std::vector<SizeTerm> reflect_workgroup_memory(const Module& module, const Sizes& sizes,
                                               const Usage& usage);

}  // namespace halyard::compiler::spirv
