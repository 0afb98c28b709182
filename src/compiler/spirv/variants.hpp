#pragma once

#include <deque>
#include <vector>

#include "compiler/spirv/binary.hpp"
#include "halyard/entry_point.hpp"
#include "halyard/error.hpp"

namespace halyard::compiler::spirv {

/// The module's entry points under their own names, each with all of its variants, the most
/// preferred first. Their code borrows from the modules that this adds to `storage`.
Result<std::vector<EntryPoint>> derive_entry_points(Binary binary, std::deque<Binary>& storage);

}  // namespace halyard::compiler::spirv
