#pragma once

#include "compiler/spirv/sizes.hpp"
#include "halyard/entry_point.hpp"
#include "halyard/error.hpp"

namespace halyard::compiler::spirv {

/// Fills in what the type of a binding that is no buffer says: its kind, its array size and the
/// shape of its textures. An error's message completes "the binding is ...".
Result<> reflect_handle_type(const Module& module, const Sizes& sizes, const Instruction& type,
                             BindingInfo& binding);

}  // namespace halyard::compiler::spirv
