#pragma once

#include "compiler/spirv/editor.hpp"

namespace halyard::compiler::spirv {

/// Whether its result is an 8-bit integer, or a vector of them.
bool yields_bytes(const Module& module, const Instruction& instruction);

/// Packs and unpacks with shifts, and drops the 8-bit types and Int8. Packing is a conversion of
/// four 32-bit integers to bytes and a bitcast of those to a word; unpacking is the reverse. False
/// if the module does not declare Int8, or has 8-bit integers for anything else.
bool make_packing_portable(Editor& editor);

}  // namespace halyard::compiler::spirv
