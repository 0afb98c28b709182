#include "bundle/extent.hpp"

#include <array>

#include "bundle_generated.h"
#include "halyard/entry_point.hpp"

namespace halyard::bundle {
namespace {

enum class Node : std::uint8_t {
  leaf,
  text,
  bundle,
  entry_point,
  binding,
  block_field,
  push_member,
  constant,
  override_info,
  size,
  memory_term,
  varying,
  variant,
  matrix_use,
  matrix_type,
};

/// A field that is a list, or a string, which is stored as one.
struct ListField {
  Node table;
  std::uint8_t field;
  std::uint16_t item_size;  ///< Once it is read.
  Node item = Node::leaf;
};

constexpr auto kLists = [] {
  using enum Node;
  using Entry = schema::EntryPoint;
  return std::to_array<ListField>({
      {bundle, schema::Bundle::VT_ENTRY_POINTS, sizeof(EntryPoint), entry_point},
      {bundle, schema::Bundle::VT_PAYLOADS, sizeof(Variant)},
      {entry_point, Entry::VT_NAME, 1},
      {entry_point, Entry::VT_BINDINGS, sizeof(BindingInfo), binding},
      {entry_point, Entry::VT_PUSH_MEMBERS, sizeof(PushMember), push_member},
      {entry_point, Entry::VT_CONSTANTS, sizeof(ConstantInfo), constant},
      {entry_point, Entry::VT_GROUP_SIZE, sizeof(Size), size},
      {entry_point, Entry::VT_ARRAY_LENGTHS, sizeof(Size), size},
      {entry_point, Entry::VT_WORKGROUP_MEMORY, sizeof(MemoryTerm), memory_term},
      {entry_point, Entry::VT_PRIVATE_MEMORY, sizeof(MemoryTerm), memory_term},
      {entry_point, Entry::VT_TASK_PAYLOAD, sizeof(MemoryTerm), memory_term},
      {entry_point, Entry::VT_INPUTS, sizeof(Varying), varying},
      {entry_point, Entry::VT_OUTPUTS, sizeof(Varying), varying},
      {entry_point, Entry::VT_SAMPLER_PAIRS, sizeof(SamplerPair)},
      {entry_point, Entry::VT_VARIANTS, sizeof(Variant), variant},
      {entry_point, Entry::VT_TIMED_VARIANTS, sizeof(Variant), variant},
      {entry_point, Entry::VT_OVERRIDES, sizeof(OverrideInfo), override_info},
      {override_info, schema::Override::VT_NAME, 1},
      {binding, schema::Binding::VT_MEMBERS, sizeof(PushMember), push_member},
      {binding, schema::Binding::VT_NAMES, sizeof(std::string), text},
      {binding, schema::Binding::VT_FIELDS, sizeof(BlockField), block_field},
      {block_field, schema::BlockField::VT_REPEATS, sizeof(Repeat)},
      {push_member, schema::PushMember::VT_NAME, 1},
      {push_member, schema::PushMember::VT_OFFSETS, sizeof(std::uint32_t)},
      {constant, schema::Constant::VT_NAME, 1},
      {size, schema::Size::VT_STEPS, sizeof(SizeStep)},
      {memory_term, schema::MemoryTerm::VT_LENGTHS, sizeof(Size), size},
      {varying, schema::Varying::VT_NAME, 1},
      {variant, schema::Variant::VT_NAME, 1},
      {variant, schema::Variant::VT_SYMBOL, 1},
      {variant, schema::Variant::VT_CAPABILITIES, sizeof(std::string), text},
      {variant, schema::Variant::VT_BINDING_SITES, sizeof(BindingSite)},
      {variant, schema::Variant::VT_MATRICES, sizeof(MatrixUse), matrix_use},
      {matrix_use, schema::MatrixUse::VT_TYPES, sizeof(MatrixType), matrix_type},
      {matrix_type, schema::MatrixType::VT_SIZES, sizeof(Size), size},
  });
}();

/// Follows offsets as FlatBuffers does. Its verifier cannot go first, as it checks a shared list of
/// strings again for each table that refers to it. What is malformed counts for nothing here.
class Measurer {
 public:
  Measurer(Bytes body, std::uint64_t most)
      : body_(reinterpret_cast<const std::uint8_t*>(body.data())),
        verifier_(body_, body.size(), {.max_depth = UINT32_MAX, .max_tables = UINT32_MAX}),
        most_(most) {}

  bool is_over() const { return total_ > most_; }

  /// What the offset at that place leads to.
  void add(Node node, std::size_t place) {
    const std::size_t at = follow(place);
    if (at == 0) return;
    if (node == Node::text) {
      total_ += length_at(at, 1);
      return;
    }
    const auto& table = *reinterpret_cast<const flatbuffers::Table*>(body_ + at);
    if (!table.VerifyTableStart(verifier_)) return;
    for (const ListField& list : kLists) {
      const std::size_t field = list.table == node ? table.GetOptionalFieldOffset(list.field) : 0;
      if (field != 0) add(list, follow(at + field));
    }
  }

 private:
  static constexpr std::size_t kOffsetSize = sizeof(flatbuffers::uoffset_t);

  /// Zero if it leads nowhere.
  std::size_t follow(std::size_t place) const {
    const std::size_t offset = verifier_.VerifyOffset<flatbuffers::uoffset_t>(place);
    return offset == 0 ? 0 : place + offset;
  }

  std::uint64_t length_at(std::size_t at, std::size_t stored_size) const {
    if (at == 0 || !verifier_.VerifyVectorOrString(body_ + at, stored_size)) return 0;
    return flatbuffers::ReadScalar<flatbuffers::uoffset_t>(body_ + at);
  }

  void add(const ListField& list, std::size_t at) {
    const bool is_leaf = list.item == Node::leaf;
    const std::uint64_t length = length_at(at, is_leaf ? 1 : kOffsetSize);
    total_ += length * list.item_size;
    for (std::size_t i = 1; !is_leaf && i <= length && !is_over(); ++i) {
      add(list.item, at + (i * kOffsetSize));
    }
  }

  const std::uint8_t* body_;
  flatbuffers::Verifier verifier_;
  std::uint64_t most_;
  std::uint64_t total_ = 0;
};

}  // namespace

bool unfolds_beyond(Bytes body, std::uint64_t most) {
  Measurer measurer(body, most);
  measurer.add(Node::bundle, 0);
  return measurer.is_over();
}

}  // namespace halyard::bundle
