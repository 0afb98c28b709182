#include "compiler/spirv/push_constants.hpp"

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

  Result<> add(const LaidOut& value, const std::string& name) {
    const Instruction* innermost = value.type;
    while (innermost->op != spv::Op::OpTypeStruct && part_count(*innermost, sizes_) != 0) {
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
    members_.push_back({.name = name, .type = *type});
    add_offsets(value);
    return {};
  }

  std::vector<PushMember> take() { return std::move(members_); }

 private:
  Result<> add_parts(const LaidOut& value, const std::string& name) {
    for (std::uint32_t i = 0; i < part_count(*value.type, sizes_); ++i) {
      auto added = add(part(module_, value, i), part_name(*value.type, i, name));
      if (!added) return added;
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

}  // namespace halyard::compiler::spirv
