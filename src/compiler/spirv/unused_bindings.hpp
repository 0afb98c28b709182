#pragma once

#include <deque>
#include <vector>

#include "compiler/spirv/binary.hpp"
#include "halyard/entry_point.hpp"
#include "halyard/error.hpp"

namespace halyard::compiler::spirv {

/// Like `reflect`, but no OpEntryPoint in the variants' code lists a binding that it does not use.
/// Vulkan counts a listed binding as used, and the runtime's layouts have no place for one that is
/// not. The code borrows from `binary`, or from a module that this adds to `storage`.
Result<std::vector<EntryPoint>> reflect_and_unlist(const Binary& binary,
                                                   std::deque<Binary>& storage);

}  // namespace halyard::compiler::spirv
