#include "compiler/spirv/members.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "bundle/limits.hpp"
#include "compiler/failure.hpp"
#include "compiler/spirv/types.hpp"

namespace halyard::compiler::spirv {
namespace {

using bundle::kMaxPushSize;

/// Each is visited, and a block's size does not bound them: an empty struct takes no bytes.
constexpr std::uint64_t kMaxPushValues = std::uint64_t{2} * kMaxPushSize;

/// Lists a block's members, going into structs and arrays of structs.
class MemberLister {
 public:
  MemberLister(const Module& module, const Sizes& sizes) : module_(module), sizes_(sizes) {}

  Result<> add(const LaidOut& value, const std::string& name, bool is_column = false) {
    const Instruction* innermost = value.type;
    while ((innermost->op != spv::Op::OpTypeStruct || is_split_matrix(*innermost)) &&
           part_count(*innermost, sizes_) != 0) {
      innermost = &module_.definition(innermost->operands[0]);
    }
    if (innermost->op == spv::Op::OpTypeStruct) return add_parts(value, name);

    const auto type = scalar_type(*innermost);
    if (!type) {
      return failure(ErrorCode::unsupported, "the push constant '{}' at offset {} {}", name,
                     value.offset,
                     innermost->op == spv::Op::OpTypeArray ? "is an array whose length is not fixed"
                                                           : "has a type that is not supported");
    }
    if (members_.empty() || !is_column || members_.back().name != name) {
      members_.push_back({.name = name, .type = *type});
    }
    add_offsets(value);
    return {};
  }

  std::vector<PushMember> take() { return std::move(members_); }

 private:
  /// In a uniform buffer, naga splits a matrix with two rows into columns. They make a struct of
  /// their own, or become members of the enclosing one, with names such as "m#0".
  bool is_split_matrix(const Instruction& type) const {
    const std::string name = module_.name({type.result});
    return name.starts_with("std140_mat") && name.contains('<');
  }

  Result<> add_parts(const LaidOut& value, const std::string& name) {
    // For a uniform buffer's layout, Slang wraps an array or a matrix in a struct.
    const std::string type = module_.name({value.type->result});
    const bool is_wrapper = type.starts_with("_Array_") || type.starts_with("_MatrixStorage_");
    for (std::uint32_t i = 0; i < part_count(*value.type, sizes_); ++i) {
      const LaidOut member = part(module_, value, i);
      std::string its_name = is_wrapper ? name : part_name(*value.type, i, name);
      const bool is_column = type.starts_with("std140_") && its_name.contains('#');
      if (is_column) its_name.resize(its_name.rfind('#'));
      if (auto added = add(member, its_name, is_column); !added) return added;
    }
    return {};
  }

  std::string part_name(const Instruction& type, std::uint32_t i, const std::string& whole) const {
    if (type.op != spv::Op::OpTypeStruct) {
      return whole.empty() ? "" : fmt::format("{}[{}]", whole, i);
    }
    const std::string member = module_.name({type.result, i});
    return whole.empty() || member.empty() ? member : fmt::format("{}.{}", whole, member);
  }

  void add_offsets(const LaidOut& value) {
    const std::uint64_t count = part_count(*value.type, sizes_);
    if (count == 0) members_.back().offsets.push_back(static_cast<std::uint32_t>(value.offset));
    for (std::uint64_t i = 0; i < count; ++i) add_offsets(part(module_, value, i));
  }

  const Module& module_;
  const Sizes& sizes_;
  std::vector<PushMember> members_;
};

}  // namespace

Result<PushBlock> reflect_push_block(const Module& module, const Sizes& sizes, const Usage& usage) {
  const Variable* chosen = nullptr;
  for (const Variable& variable : usage.variables) {
    if (variable.storage() != spv::StorageClass::PushConstant) continue;
    if (!chosen || variable.is_used) chosen = &variable;
  }
  if (!chosen) return PushBlock{};

  const LaidOut block{&module.pointee(*chosen->declaration)};
  const std::uint64_t size = end_of(module, sizes, block);
  if (size > kMaxPushSize) {
    return failure(ErrorCode::limit_exceeded,
                   "the push constants take {} bytes, and a bundle allows {}", size, kMaxPushSize);
  }
  if (value_count(module, sizes, *block.type) > kMaxPushValues) {
    return failure(ErrorCode::limit_exceeded,
                   "the push constants have more than {} members and elements", kMaxPushValues);
  }
  MemberLister lister(module, sizes);
  if (const auto added = lister.add(block, ""); !added) return std::unexpected(added.error());
  return PushBlock{.size = static_cast<std::uint32_t>(size), .members = lister.take()};
}

std::vector<PushMember> members_of(const Module& module, const Sizes& sizes,
                                   const Instruction& block, const BindingInfo& binding) {
  constexpr std::uint64_t kLargestInStorage = 4096;
  constexpr std::size_t kMostMembers = 1024;
  const bool is_uniform = binding.kind == BindingKind::uniform_buffer;
  if (writes(binding.access) ||
      binding.min_size > (is_uniform ? kMaxPushSize : kLargestInStorage) ||
      value_count(module, sizes, block) > kMaxPushValues) {
    return {};
  }
  MemberLister lister(module, sizes);
  if (!lister.add({&block}, "")) return {};
  std::vector<PushMember> members = lister.take();
  if (members.size() > kMostMembers || std::ranges::count(members, "", &PushMember::name) != 0)
    return {};
  return members;
}

}  // namespace halyard::compiler::spirv
