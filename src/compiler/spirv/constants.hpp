#pragma once

#include <vector>

#include "compiler/spirv/module.hpp"
#include "halyard/entry_point.hpp"
#include "halyard/error.hpp"

namespace halyard::compiler::spirv {

/// The module's specialisation constants, one for each id, in the order of their ids.
Result<std::vector<ConstantInfo>> reflect_constants(const Module& module);

}  // namespace halyard::compiler::spirv
