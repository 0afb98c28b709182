#pragma once

#include <set>
#include <vector>

#include "compiler/spirv/module.hpp"
#include "compiler/spirv/sizes.hpp"
#include "compiler/spirv/usage.hpp"
#include "halyard/block.hpp"

namespace halyard::compiler::spirv {

/// The scalars of a buffer's struct. Empty if there are more than a bundle may list, or if one has
/// a type that ScalarType lacks.
std::vector<BlockField> fields_of(const Module& module, const Sizes& sizes,
                                  const Instruction& block);

/// The entry point's variables whose values it treats as bits, as Block's two flags say.
struct BitUses {
  std::set<Id> reinterpreted;
  std::set<Id> packed;
};
BitUses find_bit_uses(const Module& module, const Usage& usage);

}  // namespace halyard::compiler::spirv
