#include "bundle/read.hpp"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <string>
#include <utility>

#include "bundle/check.hpp"
#include "bundle/extent.hpp"
#include "bundle/header.hpp"
#include "bundle/limits.hpp"
#include "bundle_generated.h"

namespace halyard::bundle {
namespace {

using std::to_string;

constexpr std::size_t kMaxFormatSize = 64;

std::unexpected<Error> invalid(std::string message) {
  return std::unexpected(Error{ErrorCode::invalid_bundle, std::move(message)});
}

std::unexpected<Error> damaged(const std::string& cause) {
  return invalid("the bundle is damaged: " + cause);
}

std::unexpected<Error> too_large(const std::string& cause) {
  return invalid("the bundle is too large: " + cause);
}

bool is_aligned(const void* address) {
  return reinterpret_cast<std::uintptr_t>(address) % kAlignment == 0;
}

/// The bytes after the header, if they are the ones that were written.
Result<Bytes> intact_body(Bytes bytes) {
  const Bytes start = bytes.first(std::min(bytes.size(), kMagic.size()));
  if (!std::ranges::equal(start, bytes_of(kMagic).first(start.size()))) {
    return invalid("not a Halyard bundle: it does not start with the magic number");
  }
  if (bytes.size() > kMaxFileSize) return std::unexpected(file_too_large());
  if (bytes.size() < sizeof(Header)) {
    return invalid("the bundle is truncated: " + to_string(bytes.size()) +
                   " bytes are too few for its header");
  }
  Header header;
  std::memcpy(&header, bytes.data(), sizeof header);
  if (header.version > kVersion) {
    return invalid("the bundle has format version " + to_string(header.version) +
                   ", which is newer than this library's " + to_string(kVersion));
  }
  if (header.version == 0) return damaged("its format version is 0");

  const Bytes body = bytes.subspan(sizeof header);
  if (body.size() != header.body_size) {
    const std::string sizes =
        "its body has " + to_string(body.size()) + " bytes, not " + to_string(header.body_size);
    return body.size() < header.body_size ? invalid("the bundle is truncated: " + sizes)
                                          : damaged(sizes);
  }
  if (checksum(body) != header.body_checksum) return damaged("its checksum does not match");
  return body;
}

bool has_whole_matrices(const schema::Variant& variant) {
  if (variant.matrices() == nullptr) return true;
  for (const schema::MatrixUse* use : *variant.matrices()) {
    for (const schema::MatrixType* type : *use->types()) {
      if (type->sizes()->size() != 3) return false;
    }
  }
  return true;
}

/// The root table, if it is safe to convert: this checks what the schema cannot say, too.
Result<const schema::Bundle*> verified_root(Bytes body) {
  static_assert(kMaxFileSize < FLATBUFFERS_MAX_BUFFER_SIZE && kMaxInterfaceSize == 64 << 20);
  if (unfolds_beyond(body, kMaxInterfaceSize)) {
    return too_large("its interfaces would take more than the limit of 64 MiB");
  }
  flatbuffers::Verifier verifier(reinterpret_cast<const std::uint8_t*>(body.data()), body.size(),
                                 {.max_tables = kMaxInterfaceSize});
  if (!schema::VerifyBundleBuffer(verifier)) return damaged("its tables are malformed");

  const schema::Bundle* root = schema::GetBundle(body.data());
  for (const schema::Payload* payload : *root->payloads()) {
    if (!payload->code()->empty() && !is_aligned(payload->code()->data())) {
      return damaged("a payload is misaligned");
    }
    // Each of its variants gets a copy.
    if (payload->format()->size() > kMaxFormatSize) {
      return too_large("the name of a payload's format is over the limit of 64 bytes");
    }
  }
  for (const schema::EntryPoint* entry : *root->entry_points()) {
    if (entry->group_size()->size() != 3) return damaged("a group size is not three-dimensional");
    for (const auto* variants : {entry->variants(), entry->timed_variants()}) {
      if (variants == nullptr) continue;
      for (const schema::Variant* variant : *variants) {
        if (variant->payload() >= root->payloads()->size()) {
          return damaged("a variant's payload is missing");
        }
        if (!has_whole_matrices(*variant)) return damaged("a matrix does not have three sizes");
      }
    }
  }
  return root;
}

template <class Stored, class Convert>
auto convert_all(const flatbuffers::Vector<Stored>* stored, Convert convert) {
  std::vector<decltype(convert(*stored->Get(0)))> converted;
  if (stored == nullptr) return converted;
  converted.reserve(stored->size());
  for (const auto* item : *stored) converted.push_back(convert(*item));
  return converted;
}

std::string text(const flatbuffers::String& stored) { return stored.str(); }

Repeat repeat(const schema::Repeat& stored) { return {stored.stride(), stored.count()}; }

BlockField block_field(const schema::BlockField& stored) {
  return {.type = static_cast<ScalarType>(stored.type()),
          .offset = stored.offset(),
          .repeats = convert_all(stored.repeats(), repeat)};
}

SizeStep size_step(const schema::SizeStep& stored) {
  return {static_cast<SizeOp>(stored.op()), stored.value()};
}

Size size(const schema::Size& stored) {
  return {stored.fixed(), convert_all(stored.steps(), size_step)};
}

PushMember push_member(const schema::PushMember& stored) {
  return {.name = stored.name()->str(),
          .type = static_cast<ScalarType>(stored.type()),
          .offsets = {stored.offsets()->begin(), stored.offsets()->end()}};
}

BindingInfo binding(const schema::Binding& stored) {
  return {
      .names = convert_all(stored.names(), text),
      .kind = static_cast<BindingKind>(stored.kind()),
      .access = static_cast<Access>(stored.access()),
      .set = stored.set(),
      .binding = stored.binding(),
      .min_size = stored.min_size(),
      .array_size = stored.array_size(),
      .dimension = static_cast<Dimension>(stored.dimension()),
      .numeric = static_cast<Numeric>(stored.numeric()),
      .multisampled = stored.multisampled(),
      .compares = stored.compares(),
      .format = static_cast<Format>(stored.format()),
      .block = {convert_all(stored.fields(), block_field), stored.reinterpreted(), stored.packed()},
      .array_length = stored.array_length() != nullptr ? size(*stored.array_length()) : Size(),
      .members = convert_all(stored.members(), push_member)};
}

SamplerPair sampler_pair(const schema::SamplerPair& stored) {
  return {stored.texture(), stored.sampler()};
}

OverrideInfo override_info(const schema::Override& stored) {
  return {.name = stored.name()->str(),
          .id = stored.id(),
          .type = static_cast<ScalarType>(stored.type()),
          .value = stored.value(),
          .missing = stored.missing()};
}

ConstantInfo constant(const schema::Constant& stored) {
  return {.name = stored.name()->str(),
          .id = stored.id(),
          .type = static_cast<ScalarType>(stored.type()),
          .default_bits = stored.default_bits()};
}

MemoryTerm memory_term(const schema::MemoryTerm& stored) {
  return {.bytes = stored.bytes(), .lengths = convert_all(stored.lengths(), size)};
}

Varying varying(const schema::Varying& stored) {
  return {.name = stored.name()->str(),
          .location = stored.location(),
          .type = static_cast<ScalarType>(stored.type()),
          .components = stored.components(),
          .first_component = stored.first_component(),
          .second_source = stored.second_source()};
}

BindingSite binding_site(const schema::BindingSite& stored) {
  return {stored.index(), stored.set_word(), stored.binding_word()};
}

MatrixType matrix_type(const schema::MatrixType& stored) {
  const auto& sizes = *stored.sizes();
  return {.role = static_cast<MatrixRole>(stored.role()),
          .component = static_cast<ScalarType>(stored.component()),
          .rows = size(*sizes[0]),
          .columns = size(*sizes[1]),
          .scope = size(*sizes[2])};
}

MatrixUse matrix_use(const schema::MatrixUse& stored) {
  return {convert_all(stored.types(), matrix_type), stored.saturates()};
}

Variant variant(const schema::Variant& stored, const schema::Bundle& root) {
  const schema::Payload& payload = *root.payloads()->Get(stored.payload());
  return {.name = stored.name()->str(),
          .format = payload.format()->str(),
          .code = std::as_bytes(std::span(payload.code()->data(), payload.code()->size())),
          .symbol = stored.symbol()->str(),
          .capabilities = convert_all(stored.capabilities(), text),
          .binding_sites = convert_all(stored.binding_sites(), binding_site),
          .matrices = convert_all(stored.matrices(), matrix_use),
          .prints = stored.prints()};
}

EntryPoint entry_point(const schema::EntryPoint& stored, const schema::Bundle& root) {
  const auto& group = *stored.group_size();
  const auto with_code = [&](const schema::Variant& each) { return variant(each, root); };
  return {.name = stored.name()->str(),
          .stage = static_cast<Stage>(stored.stage()),
          .bindings = convert_all(stored.bindings(), binding),
          .push_size = stored.push_size(),
          .push_members = convert_all(stored.push_members(), push_member),
          .constants = convert_all(stored.constants(), constant),
          .group_size = {size(*group[0]), size(*group[1]), size(*group[2])},
          .array_lengths = convert_all(stored.array_lengths(), size),
          .workgroup_memory = convert_all(stored.workgroup_memory(), memory_term),
          .private_memory = convert_all(stored.private_memory(), memory_term),
          .task_payload = convert_all(stored.task_payload(), memory_term),
          .inputs = convert_all(stored.inputs(), varying),
          .outputs = convert_all(stored.outputs(), varying),
          .sampler_pairs = convert_all(stored.sampler_pairs(), sampler_pair),
          .writes_point_size = stored.writes_point_size(),
          .max_vertices = stored.max_vertices(),
          .max_primitives = stored.max_primitives(),
          .uses_addresses = stored.uses_addresses(),
          .variants = convert_all(stored.variants(), with_code),
          .timed_variants = convert_all(stored.timed_variants(), with_code),
          .overrides = convert_all(stored.overrides(), override_info),
          .writes_depth = stored.writes_depth()};
}

}  // namespace

Error file_too_large() {
  static_assert(kMaxFileSize == 1 << 30);
  return too_large("it is over the limit of 1 GiB").error();
}

Result<std::vector<EntryPoint>> read(Bytes bytes) {
  static_assert(sizeof(Header) % kAlignment == 0);
  if (!is_aligned(bytes.data())) {
    return std::unexpected(
        Error{ErrorCode::misaligned,
              "a bundle's address must be a multiple of " + to_string(kAlignment)});
  }
  const auto body = intact_body(bytes);
  if (!body) return std::unexpected(body.error());
  const auto root = verified_root(*body);
  if (!root) return std::unexpected(root.error());

  auto entry_points = convert_all((*root)->entry_points(),
                                  [&](const auto& each) { return entry_point(each, **root); });
  if (const auto excess = find_excess(entry_points)) return too_large(*excess);
  if (const auto problem = find_inconsistency(entry_points)) return damaged(*problem);
  return entry_points;
}

}  // namespace halyard::bundle
