#include <algorithm>
#include <bit>
#include <cstring>
#include <string>

#include <gmock/gmock.h>
#include <xxhash.h>

#include "bundle/read.hpp"
#include "bundle/sample.hpp"
#include "bundle/write.hpp"

namespace halyard::bundle {
namespace {

// From docs/reference/bundle-format.md, not from the code under test.
constexpr std::size_t kVersionAt = 4;
constexpr std::size_t kSizeAt = 8;
constexpr std::size_t kChecksumAt = 16;
constexpr std::size_t kBodyAt = 24;

/// Makes the header agree with the body, as a faulty writer would.
void reseal(std::vector<std::byte>& bytes) {
  const std::uint64_t size = bytes.size() - kBodyAt;
  const std::uint64_t checksum = XXH64(bytes.data() + kBodyAt, size, 0);
  std::memcpy(&bytes[kSizeAt], &size, sizeof size);
  std::memcpy(&bytes[kChecksumAt], &checksum, sizeof checksum);
}

TEST(BundleHeader, IsAsDocumented) {
  const auto bytes = write(sample());
  EXPECT_EQ(std::string(reinterpret_cast<const char*>(bytes.data()), kSizeAt),
            std::string("\x89HYB\1\0\0\0", kSizeAt));
  auto resealed = bytes;
  reseal(resealed);
  EXPECT_EQ(resealed, bytes);
}

TEST(BundleDamage, OtherFilesAreNotBundles) {
  const std::string text = "#version 450\nvoid main() {}\n";
  expect_invalid(bytes_of(text), "not a Halyard bundle");
}

TEST(BundleDamage, NewerVersionIsNamed) {
  auto bytes = write(sample());
  bytes[kVersionAt] = std::byte{2};
  expect_invalid(bytes, "format version 2, which is newer than this library's 1");
}

TEST(BundleDamage, EveryTruncationIsRefused) {
  const auto bytes = write(sample());
  for (auto end = bytes.begin(); end != bytes.end(); ++end) {
    SCOPED_TRACE(end - bytes.begin());
    expect_invalid(std::vector(bytes.begin(), end), "truncated");
  }
}

TEST(BundleDamage, TrailingBytesAreRefused) {
  auto bytes = write(sample());
  bytes.emplace_back();
  expect_invalid(bytes, "damaged: its body has");
}

TEST(BundleDamage, EveryFlippedBitIsRefused) {
  auto bytes = write(sample());
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    SCOPED_TRACE(i);
    for (int bit = 0; bit < 8; ++bit) {
      bytes[i] ^= std::byte{1} << bit;
      expect_invalid(bytes, i < kChecksumAt ? "bundle" : "checksum");
      bytes[i] ^= std::byte{1} << bit;
    }
  }
}

TEST(BundleDamage, TruncationIsRefusedUnderAMatchingHeader) {
  const auto bytes = write(sample());
  // The last few bytes may be padding.
  for (auto end = bytes.begin() + kBodyAt; end <= bytes.end() - kAlignment; ++end) {
    SCOPED_TRACE(end - bytes.begin());
    std::vector shorter(bytes.begin(), end);
    reseal(shorter);
    expect_invalid(shorter, "malformed");
  }
}

TEST(BundleDamage, MisalignedPayloadIsRefused) {
  auto bytes = write(std::span<const EntryPoint>(sample()).last(1));
  // Move everything after the root offset by four bytes, which FlatBuffers itself allows.
  bytes.insert(bytes.begin() + kBodyAt + 4, 4, std::byte{});
  bytes[kBodyAt] = static_cast<std::byte>(std::to_integer<int>(bytes[kBodyAt]) + 4);
  reseal(bytes);
  expect_invalid(bytes, "a payload is misaligned");
}

void expect_safe_to_use(const EntryPoint& entry, Bytes file) {
  std::vector<Variant> variants = entry.variants;
  variants.insert(variants.end(), entry.timed_variants.begin(), entry.timed_variants.end());
  for (const Variant& variant : variants) {
    EXPECT_GE(variant.code.data(), file.data());
    EXPECT_LE(variant.code.data() + variant.code.size(), file.data() + file.size());
    for (const BindingSite& site : variant.binding_sites) {
      EXPECT_LT(site.index, entry.bindings.size());
      EXPECT_LT(std::max(site.set_word, site.binding_word), variant.code.size() / 4);
    }
  }
}

TEST(BundleDamage, FlipsUnderAMatchingChecksumAreRefusedOrSafe) {
  const auto original = write(sample());
  std::vector<std::string> messages;
  for (std::size_t bit = 8 * kBodyAt; bit < 8 * original.size(); ++bit) {
    SCOPED_TRACE(bit);
    auto bytes = original;
    bytes[bit / 8] ^= std::byte{1} << bit % 8;
    reseal(bytes);
    if (const auto entries = read(bytes)) {
      for (const EntryPoint& entry : *entries) expect_safe_to_use(entry, bytes);
    } else {
      EXPECT_EQ(entries.error().code, ErrorCode::invalid_bundle);
      messages.push_back(entries.error().message);
    }
  }
  for (const char* cause : {"malformed", "payload is missing", "three-dimensional"}) {
    EXPECT_THAT(messages, testing::Contains(testing::HasSubstr(cause)));
  }
}

TEST(BundleDamage, InconsistentInterfacesAreNamed) {
  struct Case {
    const char* cause;
    void (*spoil)(EntryPoint&);
  };
  // One past the last enumerator of each.
  static constexpr auto kBadStage = std::bit_cast<Stage>(std::uint8_t{5});
  static constexpr auto kBadKind = std::bit_cast<BindingKind>(std::uint8_t{6});
  static constexpr auto kBadAccess = std::bit_cast<Access>(std::uint8_t{4});
  static constexpr auto kBadType = std::bit_cast<ScalarType>(std::uint8_t{12});
  static constexpr auto kBadOp = std::bit_cast<SizeOp>(std::uint8_t{20});
  static constexpr auto kBadDimension = std::bit_cast<Dimension>(std::uint8_t{6});
  static constexpr auto kBadNumeric = std::bit_cast<Numeric>(std::uint8_t{3});
  static constexpr auto kBadFormat = std::bit_cast<Format>(std::uint8_t{kFormatCount});
  const std::vector<Case> cases{
      {"two entry points are called 'bare'", [](auto& e) { e = sample()[1]; }},
      {"name is empty", [](auto& e) { e.name.clear(); }},
      {"'full': its stage is unknown", [](auto& e) { e.stage = kBadStage; }},
      {"binding 1 is of an unknown kind", [](auto& e) { e.bindings[1].kind = kBadKind; }},
      {"binding 0 has an unknown access", [](auto& e) { e.bindings[0].access = kBadAccess; }},
      {"uniform buffer that is written", [](auto& e) { e.bindings[1].access = Access::write; }},
      {"binding 1 is out of", [](auto& e) { e.bindings[1].set = 0; }},
      {"binding 1 is out of", [](auto& e) { e.bindings[1] = e.bindings[0]; }},
      {"'address' has an unknown type", [](auto& e) { e.push_members[0].type = kBadType; }},
      {"'colour' ends beyond the block's 19 bytes", [](auto& e) { e.push_size = 19; }},
      {"'address' ends beyond", [](auto& e) { e.push_members[0].offsets = {UINT32_MAX}; }},
      {"constant 9 has an unknown type", [](auto& e) { e.constants[1].type = kBadType; }},
      {"constant 0 is listed twice", [](auto& e) { e.constants[1].id = 0; }},
      {"constant 0 has a default", [](auto& e) { e.constants[0].default_bits = 1ULL << 32; }},
      {"group size has a factor of 0", [](auto& e) { e.group_size[2].fixed = 0; }},
      {"group size depends on constant 5", [](auto& e) { e.group_size[0].steps[0].value = 5; }},
      {"memory depends on constant 9",
       [](auto& e) { e.private_memory[0].lengths[0].steps[0].value = 9; }},
      {"memory leaves 2 values",
       [](auto& e) { e.workgroup_memory[1].lengths[0].steps.pop_back(); }},
      {"too few operands", [](auto& e) { e.array_lengths[0].steps[2].op = SizeOp::select; }},
      {"unknown operation", [](auto& e) { e.array_lengths[0].steps[2].op = kBadOp; }},
      {"2 has an unknown dimension", [](auto& e) { e.bindings[2].dimension = kBadDimension; }},
      {"2 has an unknown type of texel", [](auto& e) { e.bindings[2].numeric = kBadNumeric; }},
      {"4 has an unknown format", [](auto& e) { e.bindings[4].format = kBadFormat; }},
      {"2 is written, but", [](auto& e) { e.bindings[2].access = Access::read_write; }},
      {"0 has both an array size and", [](auto& e) { e.bindings[0].array_length.steps.resize(1); }},
      {"3 has fields", [](auto& e) { e.bindings[3].block.reinterpreted = true; }},
      {"a stride of 0", [](auto& e) { e.bindings[1].block.fields[1].repeats[0].stride = 0; }},
      {"a field of an unknown",
       [](auto& e) { e.bindings[1].block.fields[0].type = ScalarType{12}; }},
      {"3 has a size", [](auto& e) { e.bindings[3].min_size = 4; }},
      {"4 compares depths", [](auto& e) { e.bindings[4].compares = true; }},
      {"2 is multisampled", [](auto& e) { e.bindings[2].dimension = Dimension::cube; }},
      {"2 has a format, but", [](auto& e) { e.bindings[2].format = Format::r8unorm; }},
      {"another type of texel", [](auto& e) { e.bindings[4].format = Format::r32float; }},
      {"pair 0 is not", [](auto& e) { e.sampler_pairs[0].sampler = UINT32_MAX; }},
      {"pair 0 is not", [](auto& e) { e.sampler_pairs[0].texture = 4; }},
      {"pair 0 is not", [](auto& e) { e.bindings[3].access = Access::none; }},
      {"binding 3 is out of (set, binding) order", [](auto& e) { e.bindings[3] = e.bindings[2]; }},
      {"neither one type nor four", [](auto& e) { e.variants[0].matrices[0].types.resize(2); }},
      {"unknown role", [](auto& e) { e.variants[0].matrices[0].types[0].role = MatrixRole{3}; }},
      {"matrix's size depends on constant 9",
       [](auto& e) { e.variants[0].matrices[0].types[0].rows.steps[0].value = 9; }},
      {"pair 1 is out of order", [](auto& e) { e.sampler_pairs.push_back({2, 3}); }},
      {"a stage that takes none", [](auto& e) { e.stage = Stage::compute; }},
      {"a stage that gives none", [](auto& e) { e = {.name = "e", .outputs = {{}}}; }},
      {"writes a point size", [](auto& e) { e.stage = Stage::fragment; }},
      {"is no mesh shader", [](auto& e) { e.max_primitives = 1; }},
      {"output 0 does not lie within", [](auto& e) { e.outputs[0].first_component = 1; }},
      {"second source",
       [](auto& e) { e.outputs.back().location = e.outputs.back().second_source = true; }},
      {"input 0 has an unknown type", [](auto& e) { e.inputs[0].type = kBadType; }},
      {"input 1 does not lie within", [](auto& e) { e.inputs[1].components = 4; }},
      {"input 1 is out of", [](auto& e) { e.inputs[1].location = 0; }},
      {"binding that is not listed", [](auto& e) { e.variants[0].binding_sites[0].index = 5; }},
      {"outside its code", [](auto& e) { e.variants[0].binding_sites[0].set_word = 6; }},
      {"outside its code", [](auto& e) { e.variants[1].binding_sites.push_back({0, 0, 1}); }},
      {"timed variant 'fast' has a binding site outside its code",
       [](auto& e) { e.timed_variants[0].binding_sites[0].binding_word = 7; }},
  };
  for (const Case& each : cases) {
    auto entries = sample();
    each.spoil(entries[0]);
    expect_invalid(write(entries), each.cause);
  }
}

}  // namespace
}  // namespace halyard::bundle
