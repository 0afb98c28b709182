#pragma once

#include <cstdint>
#include <vector>

#include "compiler/spirv/sizes.hpp"
#include "compiler/spirv/usage.hpp"
#include "halyard/entry_point.hpp"
#include "halyard/error.hpp"

/// The named members of blocks.
namespace halyard::compiler::spirv {

struct PushBlock {
  std::uint32_t size = 0;
  std::vector<PushMember> members{};
};

/// The block that an entry point uses, or else the first that it declares, or else an empty one.
Result<PushBlock> reflect_push_block(const Module& module, const Sizes& sizes, const Usage& usage);

/// BindingInfo::members, for a buffer whose other fields are known.
std::vector<PushMember> members_of(const Module& module, const Sizes& sizes,
                                   const Instruction& block, const BindingInfo& binding);

}  // namespace halyard::compiler::spirv
