#pragma once

#include <vector>

#include "compiler/spirv/module.hpp"
#include "halyard/entry_point.hpp"
#include "halyard/error.hpp"

namespace halyard::compiler::spirv {

/// The module's entry points under their own names. Each has one variant, whose code borrows from
/// the module's Binary.
Result<std::vector<EntryPoint>> reflect(const Module& module);

}  // namespace halyard::compiler::spirv
