#pragma once

#include <string>
#include <vector>

#include "compiler/spirv/module.hpp"

namespace halyard::compiler::spirv {

/// What a device needs beyond Vulkan 1.2 to load the module, sorted, by the names in
/// halyard/capability.hpp. Vulkan judges a module whole, so its entry points all need the same.
std::vector<std::string> required_capabilities(const Module& module);

}  // namespace halyard::compiler::spirv
