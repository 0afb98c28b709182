#pragma once

#include <set>
#include <string>

#include "compiler/spirv/module.hpp"

namespace halyard::compiler::spirv {

/// What it takes to keep the module's 8-bit and 16-bit numbers where it does. A module that
/// declares arithmetic on them is valid without declaring their storage, but Vulkan asks for the
/// feature.
std::set<std::string> capabilities_of_narrow_storage(const Module& module);

}  // namespace halyard::compiler::spirv
