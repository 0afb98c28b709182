#pragma once

#include <string>
#include <vector>

#include "compiler/spirv/module.hpp"
#include "compiler/spirv/usage.hpp"
#include "halyard/entry_point.hpp"

namespace halyard::compiler::spirv {

/// What a device needs beyond Vulkan 1.2 to load the module, sorted, by the names in
/// halyard/capability.hpp. Vulkan judges a module whole, so each of its entry points needs them
/// all.
std::vector<std::string> required_capabilities(const Module& module);

/// A module's capabilities, and what it takes to run this one of its entry points. Sorted.
std::vector<std::string> with_those_of_its_stage(std::vector<std::string> names,
                                                 const Module& module, const Usage& usage,
                                                 const EntryPoint& entry);

}  // namespace halyard::compiler::spirv
