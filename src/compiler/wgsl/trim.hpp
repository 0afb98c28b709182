#pragma once

#include "compiler/spirv/editor.hpp"

/// Removes from naga's output what its command line has no switch for.
namespace halyard::compiler::wgsl {

/// All debug information but names.
void remove_source_text(spirv::Editor& editor);

/// naga declares every kind of 16-bit storage for any 16-bit type, and a device would need them
/// all.
void remove_idle_capabilities(spirv::Editor& editor);

/// `entry` is an OpEntryPoint. Its function goes with it.
void remove_entry_point(spirv::Editor& editor, const spirv::Instruction& entry);

/// The code at the start of an entry point that zeroes workgroup memory.
void remove_zeroing(spirv::Editor& editor, const spirv::Instruction& entry);

}  // namespace halyard::compiler::wgsl
