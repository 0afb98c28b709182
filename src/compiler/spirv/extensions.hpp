#pragma once

#include <string>
#include <string_view>

#include "compiler/spirv/module.hpp"

namespace halyard::compiler::spirv {

/// Rids a module of extensions that a device may lack and that its results do not depend on: debug
/// information, HLSL's reflection, and an old name for what is now core.
Edited shed_extensions(const Module& module);

/// The capability that a device needs to load a module that declares the extension, whether or not
/// the module uses it. Empty for those that are part of Vulkan 1.2.
std::string capability_for(std::string_view extension);

}  // namespace halyard::compiler::spirv
