#include "bundle/write.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <string_view>
#include <utility>

#include "bundle/header.hpp"
#include "bundle_generated.h"

namespace halyard::bundle {
namespace {

using flatbuffers::Offset;

// Enums are stored by value, so the schema's have to grow with the API's.
static_assert(std::to_underlying(schema::Stage::MAX) == std::to_underlying(Stage::mesh));
static_assert(std::to_underlying(schema::Access::MAX) == std::to_underlying(Access::read_write));
static_assert(std::to_underlying(schema::SizeOp::MAX) == std::to_underlying(SizeOp::select));
static_assert(std::to_underlying(schema::BindingKind::MAX) ==
              std::to_underlying(BindingKind::storage_texture));
static_assert(std::to_underlying(schema::MatrixRole::MAX) ==
              std::to_underlying(MatrixRole::accumulator));
static_assert(std::to_underlying(schema::Dimension::MAX) == std::to_underlying(Dimension::d1));
static_assert(std::to_underlying(schema::Numeric::MAX) ==
              std::to_underlying(Numeric::unsigned_integer));
static_assert(std::to_underlying(schema::ScalarType::MAX) ==
              std::to_underlying(ScalarType::float64));

/// Each `add` appends to the buffer. No call has two of them among its arguments, where their
/// order, and so the bytes, would be up to the C++ compiler.
class BodyWriter {
 public:
  /// The result is valid for as long as the writer is.
  Bytes write(std::span<const EntryPoint> entry_points) {
    const auto entries = add_all<schema::EntryPoint>(entry_points);
    builder_.Finish(schema::CreateBundle(builder_, entries, builder_.CreateVector(payloads_)));
    return std::as_bytes(std::span(builder_.GetBufferPointer(), builder_.GetSize()));
  }

 private:
  Offset<flatbuffers::String> add(const std::string& text) { return builder_.CreateString(text); }

  Offset<schema::Size> add(const Size& size) {
    std::vector<schema::SizeStep> steps;
    steps.reserve(size.steps.size());
    for (const auto& [op, value] : size.steps) {
      steps.emplace_back(static_cast<schema::SizeOp>(op), value);
    }
    return schema::CreateSize(builder_, size.fixed, builder_.CreateVectorOfStructs(steps));
  }

  Offset<schema::Varying> add(const Varying& varying) {
    return schema::CreateVarying(builder_, add(varying.name), varying.location,
                                 static_cast<schema::ScalarType>(varying.type), varying.components,
                                 varying.first_component, varying.second_source);
  }

  Offset<schema::Constant> add(const ConstantInfo& constant) {
    return schema::CreateConstant(builder_, add(constant.name), constant.id,
                                  static_cast<schema::ScalarType>(constant.type),
                                  constant.default_bits);
  }

  Offset<schema::Override> add(const OverrideInfo& info) {
    return schema::CreateOverride(builder_, add(info.name), info.id,
                                  static_cast<schema::ScalarType>(info.type), info.value,
                                  info.missing);
  }

  Offset<schema::PushMember> add(const PushMember& member) {
    const auto name = add(member.name);
    return schema::CreatePushMember(builder_, name, static_cast<schema::ScalarType>(member.type),
                                    builder_.CreateVector(member.offsets));
  }

  Offset<schema::Repeat> add(const Repeat& repeat) {
    return schema::CreateRepeat(builder_, repeat.stride, repeat.count);
  }

  Offset<schema::BlockField> add(const BlockField& field) {
    return schema::CreateBlockField(builder_, static_cast<schema::ScalarType>(field.type),
                                    field.offset, add_all<schema::Repeat>(field.repeats));
  }

  Offset<schema::Binding> add(const BindingInfo& binding) {
    const auto fields = add_all<schema::BlockField>(binding.block.fields);
    const auto members = add_all<schema::PushMember>(binding.members);
    const auto length =
        binding.array_length.steps.empty() ? Offset<schema::Size>() : add(binding.array_length);
    return schema::CreateBinding(
        builder_, builder_.CreateVectorOfStrings(binding.names),
        static_cast<schema::BindingKind>(binding.kind), static_cast<schema::Access>(binding.access),
        binding.set, binding.binding, binding.min_size, binding.array_size,
        static_cast<schema::Dimension>(binding.dimension),
        static_cast<schema::Numeric>(binding.numeric), binding.multisampled, binding.compares,
        std::to_underlying(binding.format), fields, binding.block.reinterpreted,
        binding.block.packed, length, members);
  }

  Offset<schema::MatrixType> add(const MatrixType& type) {
    return schema::CreateMatrixType(
        builder_, static_cast<schema::MatrixRole>(type.role),
        static_cast<schema::ScalarType>(type.component),
        add_all<schema::Size>(std::array{type.rows, type.columns, type.scope}));
  }

  Offset<schema::MatrixUse> add(const MatrixUse& use) {
    return schema::CreateMatrixUse(builder_, add_all<schema::MatrixType>(use.types), use.saturates);
  }

  Offset<schema::Variant> add(const Variant& variant) {
    std::vector<schema::BindingSite> sites;
    sites.reserve(variant.binding_sites.size());
    for (const BindingSite& site : variant.binding_sites) {
      sites.emplace_back(site.index, site.set_word, site.binding_word);
    }
    const std::uint32_t payload = payload_index(variant);
    const auto name = add(variant.name);
    const auto symbol = add(variant.symbol);
    const auto capabilities = builder_.CreateVectorOfStrings(variant.capabilities);
    const auto matrices = add_all<schema::MatrixUse>(variant.matrices);
    return schema::CreateVariant(builder_, name, payload, symbol, capabilities,
                                 builder_.CreateVectorOfStructs(sites), matrices, variant.prints);
  }

  template <class Table, class Range>
  Offset<flatbuffers::Vector<Offset<Table>>> add_all(const Range& items) {
    std::vector<Offset<Table>> offsets;
    offsets.reserve(items.size());
    for (const auto& item : items) offsets.push_back(add(item));
    return builder_.CreateVector(offsets);
  }

  Offset<schema::MemoryTerm> add(const MemoryTerm& term) {
    return schema::CreateMemoryTerm(builder_, term.bytes, add_all<schema::Size>(term.lengths));
  }

  Offset<schema::EntryPoint> add(const EntryPoint& entry) {
    const auto variants = add_all<schema::Variant>(entry.variants);
    const auto timed_variants = add_all<schema::Variant>(entry.timed_variants);
    const auto name = add(entry.name);
    const auto bindings = add_all<schema::Binding>(entry.bindings);
    const auto push_members = add_all<schema::PushMember>(entry.push_members);
    const auto constants = add_all<schema::Constant>(entry.constants);
    const auto group_size = add_all<schema::Size>(entry.group_size);
    const auto array_lengths = add_all<schema::Size>(entry.array_lengths);
    const auto workgroup_memory = add_all<schema::MemoryTerm>(entry.workgroup_memory);
    const auto private_memory = add_all<schema::MemoryTerm>(entry.private_memory);
    const auto task_payload = add_all<schema::MemoryTerm>(entry.task_payload);
    const auto overrides = add_all<schema::Override>(entry.overrides);
    const auto inputs = add_all<schema::Varying>(entry.inputs);
    const auto outputs = add_all<schema::Varying>(entry.outputs);
    std::vector<schema::SamplerPair> pairs;
    pairs.reserve(entry.sampler_pairs.size());
    for (const auto& [texture, sampler] : entry.sampler_pairs) pairs.emplace_back(texture, sampler);
    return schema::CreateEntryPoint(
        builder_, name, static_cast<schema::Stage>(entry.stage), bindings, entry.push_size,
        push_members, constants, group_size, array_lengths, workgroup_memory, private_memory,
        inputs, entry.uses_addresses, variants, outputs, builder_.CreateVectorOfStructs(pairs),
        entry.writes_point_size, entry.max_vertices, entry.max_primitives, timed_variants,
        task_payload, overrides, entry.writes_depth);
  }

  /// Adds the variant's payload, unless an equal one is there already.
  std::uint32_t payload_index(const Variant& variant) {
    const std::string_view code(reinterpret_cast<const char*>(variant.code.data()),
                                variant.code.size());
    const auto [known, is_new] = payload_indices_.try_emplace(
        {variant.format, code}, static_cast<std::uint32_t>(payloads_.size()));
    if (is_new) {
      const std::vector<std::uint8_t> bytes(code.begin(), code.end());
      payloads_.push_back(schema::CreatePayloadDirect(builder_, variant.format.c_str(), &bytes));
    }
    return known->second;
  }

  flatbuffers::FlatBufferBuilder builder_;
  std::vector<Offset<schema::Payload>> payloads_;
  std::map<std::pair<std::string_view, std::string_view>, std::uint32_t> payload_indices_;
};

}  // namespace

std::vector<std::byte> write(std::span<const EntryPoint> entry_points) {
  BodyWriter writer;
  const Bytes body = writer.write(entry_points);
  const Header header{.body_size = body.size(), .body_checksum = checksum(body)};

  std::vector<std::byte> bytes(sizeof header + body.size());
  std::ranges::copy(body, std::ranges::copy(bytes_of(header), bytes.begin()).out);
  return bytes;
}

}  // namespace halyard::bundle
