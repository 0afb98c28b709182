#pragma once

#include <vector>

#include "compiler/spirv/sizes.hpp"
#include "compiler/spirv/usage.hpp"
#include "halyard/entry_point.hpp"
#include "halyard/error.hpp"

namespace halyard::compiler::spirv {

/// Every array length that is not fixed. A module is specialised whole, so a bad one makes it
/// invalid whichever entry point uses the array, and even if none does.
Result<std::vector<Size>> reflect_array_lengths(const Module& module, const Sizes& sizes);

/// The workgroup variables that an entry point uses, with the most padding that Vulkan lets a
/// driver add: that of std430, with the variables in any order.
std::vector<MemoryTerm> reflect_workgroup_memory(const Module& module, const Sizes& sizes,
                                                 const Usage& usage);

/// The part of its private and local variables that depends on constants.
std::vector<MemoryTerm> reflect_private_memory(const Module& module, const Sizes& sizes,
                                               const Usage& usage);

std::vector<MemoryTerm> reflect_task_payload(const Module& module, const Sizes& sizes,
                                             const Usage& usage);

}  // namespace halyard::compiler::spirv
