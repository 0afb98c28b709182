#pragma once

#include "compiler/spirv/editor.hpp"

namespace halyard::compiler::spirv {

bool is_demotion(const Module& module, const Instruction& instruction);

/// Replaces demotion to a helper with a flag. The invocation runs on, skips its writes to memory,
/// and is killed when it returns. False if the module does not demote, or if the flag cannot stand
/// in, as when the code asks whether it is a helper.
bool make_demotion_portable(Editor& editor);

}  // namespace halyard::compiler::spirv
