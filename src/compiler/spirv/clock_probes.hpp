#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "compiler/spirv/module.hpp"

namespace halyard::compiler::spirv {

/// For each compute entry point's name, where its push constants have the address of its stripes.
using PushOffsets = std::map<std::string, std::uint32_t>;

/// A copy with only those entry points, which note when they start and end, as
/// docs/reference/bundle-format.md says. Ids stay as they are. It fails if a pointer to a whole
/// push block is copied.
Result<Binary> add_clock_probes(const Module& module, const PushOffsets& offsets);

}  // namespace halyard::compiler::spirv
