#include "compiler/spirv/types.hpp"

#include <algorithm>

namespace halyard::compiler::spirv {
namespace {

LaidOut member(const Module& module, const LaidOut& whole, std::uint32_t index) {
  const Target target{whole.type->result, index};
  const std::uint32_t offset = module.value(target, spv::Decoration::Offset).value_or(0);
  return {.type = &module.definition(whole.type->operands[index]),
          .offset = saturating_add(whole.offset, offset),
          .matrix_stride = module.value(target, spv::Decoration::MatrixStride).value_or(0),
          .row_major = module.has(target, spv::Decoration::RowMajor)};
}

/// The bytes from one element, column or component to the next.
std::uint32_t stride(const Module& module, const LaidOut& whole, const Instruction& element) {
  switch (whole.type->op) {
    case spv::Op::OpTypeMatrix:
      return whole.row_major ? scalar_size(module.definition(element.operands[0]))
                             : whole.matrix_stride;
    case spv::Op::OpTypeVector:
      // Some compilers mark a whole block row-major; only a matrix's columns have a stride.
      return whole.row_major && whole.matrix_stride != 0 ? whole.matrix_stride
                                                         : scalar_size(element);
    default: return module.value({whole.type->result}, spv::Decoration::ArrayStride).value_or(0);
  }
}

}  // namespace

std::optional<ScalarType> scalar_type(const Instruction& type) {
  using enum ScalarType;
  const auto of_its_size = [&](std::initializer_list<ScalarType> candidates) {
    const auto* found = std::ranges::find(candidates, scalar_size(type), size_of);
    return found == candidates.end() ? std::nullopt : std::optional(*found);
  };
  switch (type.op) {
    case spv::Op::OpTypeBool: return boolean;
    case spv::Op::OpTypePointer: return uint64;
    case spv::Op::OpTypeInt:
      return type.operands[1] != 0 ? of_its_size({int8, int16, int32, int64})
                                   : of_its_size({uint8, uint16, uint32, uint64});
    case spv::Op::OpTypeFloat:
      // A second operand names an encoding other than IEEE 754's.
      return type.operands.size() == 1 ? of_its_size({float16, float32, float64}) : std::nullopt;
    default: return std::nullopt;
  }
}

std::uint32_t scalar_size(const Instruction& type) {
  switch (type.op) {
    case spv::Op::OpTypeBool: return size_of(ScalarType::boolean);
    case spv::Op::OpTypePointer: return size_of(ScalarType::uint64);
    case spv::Op::OpTypeInt:
    case spv::Op::OpTypeFloat: return type.operands[0] / 8;
    default: return 0;
  }
}

std::uint64_t part_count(const Instruction& type, const Sizes& sizes) {
  switch (type.op) {
    case spv::Op::OpTypeStruct: return type.operands.size();
    case spv::Op::OpTypeArray: return sizes.fixed(type.operands[1]).value_or(0);
    case spv::Op::OpTypeMatrix:
    case spv::Op::OpTypeVector: return type.operands[1];
    default: return 0;
  }
}

const Instruction& element_type_of(const Module& module, const Instruction& variable) {
  const Instruction& type = module.pointee(variable);
  const bool is_array = type.op == spv::Op::OpTypeArray || type.op == spv::Op::OpTypeRuntimeArray;
  return is_array ? module.definition(type.operands[0]) : type;
}

std::uint64_t value_count(const Module& module, const Sizes& sizes, const Instruction& type) {
  const auto in = [&](Id part) { return value_count(module, sizes, module.definition(part)); };
  std::uint64_t inner = 0;
  if (type.op == spv::Op::OpTypeStruct) {
    for (const Id member : type.operands) inner = saturating_add(inner, in(member));
  } else if (const std::uint64_t count = part_count(type, sizes); count != 0) {
    inner = saturating_multiply(count, in(type.operands[0]));
  }
  return saturating_add(inner, 1);
}

LaidOut part(const Module& module, const LaidOut& whole, std::uint64_t index) {
  if (whole.type->op == spv::Op::OpTypeStruct) {
    return member(module, whole, static_cast<std::uint32_t>(index));
  }
  LaidOut element = whole;
  element.type = &module.definition(whole.type->operands[0]);
  element.offset = saturating_add(whole.offset,
                                  saturating_multiply(index, stride(module, whole, *element.type)));
  return element;
}

std::uint64_t end_of(const Module& module, const Sizes& sizes, const LaidOut& whole) {
  std::uint64_t end = saturating_add(whole.offset, scalar_size(*whole.type));
  const std::uint64_t count = part_count(*whole.type, sizes);
  // A struct's members may come in any order; of anything else, the last part ends last.
  const bool is_struct = whole.type->op == spv::Op::OpTypeStruct;
  for (std::uint64_t i = is_struct || count == 0 ? 0 : count - 1; i < count; ++i) {
    end = std::max(end, end_of(module, sizes, part(module, whole, i)));
  }
  return end;
}

}  // namespace halyard::compiler::spirv
