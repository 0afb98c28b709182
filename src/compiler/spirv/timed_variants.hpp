#pragma once

#include <deque>
#include <span>

#include "compiler/spirv/binary.hpp"
#include "halyard/entry_point.hpp"

namespace halyard::compiler::spirv {

/// Gives compute entry points a timed variant for each of their variants, which must be valid
/// SPIR-V. A module that cannot be timed gives none. Variants that share their code do so when
/// timed too, and borrow it from `storage`.
void add_timed_variants(std::span<EntryPoint> entry_points, std::deque<Binary>& storage);

}  // namespace halyard::compiler::spirv
