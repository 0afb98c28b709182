#pragma once

#include <cstdint>
#include <optional>

#include "compiler/spirv/module.hpp"
#include "compiler/spirv/sizes.hpp"
#include "halyard/entry_point.hpp"

namespace halyard::compiler::spirv {

/// Empty for what is not a scalar, and for those that ScalarType lacks, such as bfloat16.
std::optional<ScalarType> scalar_type(const Instruction& type);

/// The bytes in a number, truth value or address; zero for any other type.
std::uint32_t scalar_size(const Instruction& type);

/// A type inside a block, with the layout that the enclosing member's decorations give it.
struct LaidOut {
  const Instruction* type = nullptr;
  std::uint64_t offset = 0;  ///< From the start of the block.
  std::uint32_t matrix_stride = 0;
  bool row_major = false;
};

/// How many members, elements, columns or components a type has. Zero for a scalar, and for an
/// array whose length is not fixed.
std::uint64_t part_count(const Instruction& type, const Sizes& sizes);

/// The type of a variable, or of its elements if it is an array.
const Instruction& element_type_of(const Module& module, const Instruction& variable);

/// How many values a type holds, itself included, down to the scalars of every element.
std::uint64_t value_count(const Module& module, const Sizes& sizes, const Instruction& type);

/// One member, element, column or component.
LaidOut part(const Module& module, const LaidOut& whole, std::uint64_t index);

/// Where the last scalar ends, taking arrays whose length is not fixed as empty.
std::uint64_t end_of(const Module& module, const Sizes& sizes, const LaidOut& whole);

}  // namespace halyard::compiler::spirv
