#pragma once

#include <deque>
#include <vector>

#include "compiler/spirv/module.hpp"
#include "halyard/entry_point.hpp"
#include "halyard/error.hpp"

namespace halyard::compiler::spirv {

/// Like `reflect`, but the variants' code declares of its bindings only what is true of them.
/// Halyard goes by what code does, and Vulkan by what it declares:
///
/// - A binding that an OpEntryPoint lists counts as used, and the runtime's layouts have no place
///   for one that is not.
/// - A storage buffer or texture counts as written unless it is NonWritable, and as read unless it
///   is NonReadable. That matters in vertex and fragment shaders, and for textures of no stated
///   format, where those accesses are features that a device may lack.
///
/// The code borrows from the module's Binary, or from modules that this adds to `storage`.
Result<std::vector<EntryPoint>> reflect_and_tighten(const Module& module,
                                                    std::deque<Binary>& storage);

/// Gives a variant an edited copy of its code, in which variables have kept their ids.
void replace_code(Variant& variant, const Words& before, const Module& after);

}  // namespace halyard::compiler::spirv
