#pragma once

#include <set>
#include <string>

#include "compiler/spirv/module.hpp"

namespace halyard::compiler::spirv {

/// What a module's atomics, clock reads and float controls need. Vulkan has a feature for each
/// type, kind of memory, scope or width, where SPIR-V has one capability for them all, or none.
std::set<std::string> capabilities_of_operations(const Module& module);

}  // namespace halyard::compiler::spirv
