#pragma once

#include <string_view>

#include "compiler/spirv/module.hpp"

namespace halyard::compiler::wgsl {

struct TrimDesc {
  std::string_view entry_point{};  ///< Removed with its function, if the module has it.
  bool workgroup_zeroing = false;  ///< Whether that is removed.
};

/// Removes from naga's output what its command line has no switch for: all debug information but
/// names, capabilities for 16-bit storage that the module does not use, and what `desc` says.
spirv::Words trim(const spirv::Module& module, const TrimDesc& desc);

}  // namespace halyard::compiler::wgsl
