#pragma once

#include "compiler/spirv/sizes.hpp"
#include "halyard/entry_point.hpp"
#include "halyard/error.hpp"

namespace halyard::compiler::spirv {

// An error's message completes "the binding is ...".

/// Fills in the kind of a binding that is no buffer, and the shape of its textures. For an array,
/// `type` is that of an element.
Result<> reflect_handle_type(const Module& module, const Instruction& type, BindingInfo& binding);

/// Fills in the size of any binding that is an array.
Result<> reflect_array_size(const Sizes& sizes, const Instruction& type, BindingInfo& binding);

}  // namespace halyard::compiler::spirv
