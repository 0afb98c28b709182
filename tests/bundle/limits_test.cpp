#include <cstring>
#include <filesystem>
#include <string>

#include <gmock/gmock.h>

#include "bundle/header.hpp"
#include "bundle/sample.hpp"
#include "bundle/write.hpp"
#include "bundle_generated.h"
#include "halyard/bundle.hpp"
#include "support/memory_cap.hpp"
#include "support/scratch_folder.hpp"

namespace halyard::bundle {
namespace {

using flatbuffers::FlatBufferBuilder;
using flatbuffers::Offset;

constexpr std::uint64_t kCap = 16 << 20;

TEST(BundleLimits, EachCountIsTakenUpToItsLimitAndNamedBeyond) {
  struct Case {
    const char* what;
    std::uint32_t most;
    void (*add)(EntryPoint&, std::uint32_t);
  };
  const std::vector<Case> cases{
      {"bindings", 4096, [](auto& e, auto i) { e.bindings.push_back({.binding = i}); }},
      {"names for bindings", 16384,
       [](auto& e, auto) {
         e.bindings.resize(1);
         e.bindings[0].names.emplace_back();
       }},
      {"bytes of push constants", 65536, [](auto& e, auto) { ++e.push_size; }},
      {"push members", 65536, [](auto& e, auto) { e.push_members.emplace_back(); }},
      {"constants", 4096, [](auto& e, auto i) { e.constants.push_back({.id = i}); }},
      // The group size has three.
      {"steps in its sizes", 65536,
       [](auto& e, auto i) { e.array_lengths.resize(i < 3 ? 0 : i - 2); }},
      {"inputs", 1024, [](auto& e, auto i) { e.inputs.push_back({.location = i}); }},
      {"outputs", 1024, [](auto& e, auto i) { e.outputs.push_back({.location = i}); }},
      {"variants", 1024, [](auto& e, auto) { e.variants.emplace_back(); }},
      {"timed variants", 1024, [](auto& e, auto) { e.timed_variants.emplace_back(); }},
  };
  for (const auto& [what, most, add] : cases) {
    EntryPoint entry{.name = "e", .stage = Stage::vertex};
    for (std::uint32_t i = 0; i < most; ++i) add(entry, i);
    EXPECT_TRUE(read(write({&entry, 1}))) << what;
    add(entry, most);
    expect_invalid(write({&entry, 1}), "too large: entry point 'e': it has " +
                                           std::to_string(most + 1) + ' ' + what +
                                           ", and the limit is " + std::to_string(most));
  }
}

TEST(BundleLimits, EntryPointsAreLimited) {
  std::vector<EntryPoint> entries(16385);
  for (std::size_t i = 0; i < entries.size(); ++i) entries[i].name = std::to_string(i);
  EXPECT_TRUE(read(write(std::span(entries).first(16384))));
  expect_invalid(write(entries), "16385 entry points, and the limit is 16384");
}

TEST(BundleLimits, FormatNamesAreLimited) {
  EntryPoint entry{.name = "e", .variants = {{.format = std::string(64, 'f')}}};
  EXPECT_TRUE(read(write({&entry, 1})));
  entry.variants[0].format += 'f';
  expect_invalid(write({&entry, 1}), "format is over the limit of 64 bytes");
}

TEST(BundleLimits, HugeFileIsRefusedUnread) {
  const test::ScratchFolder folder;
  const std::filesystem::path path = folder.path() / "huge.hyb";
  test::write_file(path, "\x89HYB");
  std::filesystem::resize_file(path, (1 << 30) + 1);
  const test::MemoryCap cap(kCap);
  const auto bundle = Bundle::from_file(path);
  ASSERT_FALSE(bundle);
  EXPECT_EQ(bundle.error().code, ErrorCode::invalid_bundle);
  EXPECT_THAT(bundle.error().message, testing::EndsWith("over the limit of 1 GiB"));
}

template <class T>
auto copies(FlatBufferBuilder& builder, std::size_t count, Offset<T> item) {
  return builder.CreateVector(std::vector(count, item));
}

/// Its lists each refer to one item over and over, which no writer of Halyard's does.
std::vector<std::byte> folded(std::size_t entries, std::size_t bindings, std::size_t names,
                              std::size_t letters) {
  FlatBufferBuilder b;
  const auto name = b.CreateString(std::string(letters, 'n'));
  const auto all_bindings = copies(b, bindings, schema::CreateBinding(b, copies(b, names, name)));
  const auto size =
      schema::CreateSize(b, 1, b.CreateVectorOfStructs(std::vector<schema::SizeStep>()));
  const auto group_size = copies(b, 3, size);
  const flatbuffers::uoffset_t none = copies(b, 0, size).o;
  const auto entry =
      schema::CreateEntryPoint(b, b.CreateString("e"), {}, all_bindings, 0, none, none, group_size,
                               none, none, none, none, false, none);
  b.Finish(schema::CreateBundle(b, copies(b, entries, entry), none));

  const Bytes body = std::as_bytes(std::span(b.GetBufferPointer(), b.GetSize()));
  const Header header{.body_size = body.size(), .body_checksum = checksum(body)};
  std::vector<std::byte> bytes(sizeof header + body.size());
  std::memcpy(bytes.data(), &header, sizeof header);
  std::memcpy(&bytes[sizeof header], body.data(), body.size());
  return bytes;
}

TEST(BundleLimits, SmallFileThatUnfoldsIntoGigabytesIsRefusedWithoutThem) {
  EXPECT_TRUE(read(folded(1, 1, 3, 3)));
  for (const auto& bytes : {folded(1, 1, 10'000, 1'000'000), folded(900, 1000, 250'000, 0),
                            folded(100'000, 100'000, 0, 0)}) {
    ASSERT_LT(bytes.size(), 2 << 20);
    const test::MemoryCap cap(kCap);
    expect_invalid(bytes, "its interfaces would take more than the limit of 64 MiB");
  }
}

}  // namespace
}  // namespace halyard::bundle
