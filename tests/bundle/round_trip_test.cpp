#include <algorithm>
#include <tuple>

#include <gmock/gmock.h>

#include "bundle/read.hpp"
#include "bundle/sample.hpp"
#include "bundle/write.hpp"

namespace halyard::bundle {
namespace {

auto fields(const Variant& variant) {
  return std::tuple(variant.name, variant.format,
                    std::vector(variant.code.begin(), variant.code.end()), variant.symbol,
                    variant.capabilities, variant.binding_sites, variant.matrices);
}

auto fields(const std::vector<Variant>& variants) {
  std::vector<decltype(fields(Variant{}))> all(variants.size());
  std::ranges::transform(variants, all.begin(), [](auto& v) { return fields(v); });
  return all;
}

auto fields(const EntryPoint& entry) {
  std::vector<Block> blocks;
  blocks.reserve(entry.bindings.size());
  for (const BindingInfo& binding : entry.bindings) blocks.push_back(binding.block);
  return std::tuple(entry.name, entry.stage, entry.bindings, blocks, entry.push_size,
                    entry.push_members, entry.constants, entry.group_size, entry.array_lengths,
                    entry.workgroup_memory, entry.private_memory, entry.task_payload, entry.inputs,
                    entry.outputs, entry.sampler_pairs, entry.writes_point_size, entry.max_vertices,
                    entry.max_primitives, entry.uses_addresses, fields(entry.variants),
                    fields(entry.timed_variants));
}

TEST(BundleRoundTrip, KeepsEveryField) {
  const auto written = sample();
  const auto bytes = write(written);
  const auto entries = read(bytes).value();
  ASSERT_EQ(entries.size(), 2);
  EXPECT_EQ(fields(entries[0]), fields(written[0]));
  EXPECT_EQ(fields(entries[1]), fields(written[1]));
}

TEST(BundleRoundTrip, StagesMayShareAName) {
  auto written = sample();
  written[1].name = written[0].name;
  const auto bytes = write(written);
  EXPECT_EQ(fields(read(bytes).value().at(1)), fields(written[1]));
}

TEST(BundleRoundTrip, KeepsEmptyThings) {
  EXPECT_THAT(read(write({})).value(), testing::IsEmpty());

  const std::vector<EntryPoint> written{{.name = "e", .variants = {{}}}};
  const auto bytes = write(written);
  EXPECT_EQ(fields(read(bytes).value().at(0)), fields(written[0]));
}

TEST(BundleRoundTrip, CodeIsBorrowedAndAligned) {
  const auto bytes = write(sample());
  const auto entries = read(bytes).value();
  for (const Variant& variant : entries[0].variants) {
    EXPECT_GE(variant.code.data(), bytes.data());
    EXPECT_LE(variant.code.data() + variant.code.size(), bytes.data() + bytes.size());
    EXPECT_EQ((variant.code.data() - bytes.data()) % kAlignment, 0);
  }
}

TEST(BundleRoundTrip, EqualCodeIsStoredOncePerFormat) {
  const auto copy = kWords;
  auto written = sample();
  written[1].variants = {{.format = "spirv", .code = bytes_of(copy)},
                         {.format = "another", .code = bytes_of(copy)}};
  const auto bytes = write(written);
  const auto entries = read(bytes).value();
  EXPECT_EQ(entries[1].variants[0].code.data(), entries[0].variants[0].code.data());
  EXPECT_EQ(entries[1].variants[1].format, "another");
}

TEST(BundleRoundTrip, WritingWhatWasReadGivesTheSameBytes) {
  const auto bytes = write(sample());
  EXPECT_EQ(write(read(bytes).value()), bytes);
}

TEST(BundleRoundTrip, MisalignedBytesAreRefused) {
  auto bytes = write(sample());
  bytes.insert(bytes.begin(), 4, std::byte{});
  EXPECT_EQ(read(Bytes(bytes).subspan(4)).error().code, ErrorCode::misaligned);
}

}  // namespace
}  // namespace halyard::bundle
