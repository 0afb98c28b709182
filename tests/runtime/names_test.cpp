// The names of enumerators, limits and counters, push constants by name, and cache folders.
#include "halyard/names.hpp"

#include <map>

#include "runtime/on_fake.hpp"

namespace halyard::test {
namespace {

static_assert(NamedEnum<Cull> && !NamedEnum<WriteMask> && !NamedEnum<int>);
static_assert(kNamesOf<Cull>[2] == "back" && kNamesOf<Dimension>[1] == "2d-array");
static_assert(to_string(Compare::less_equal) == "less-equal" && to_string(Cull{9}) == "unknown");
static_assert(from_string<Format>("rgba8unorm") == Format::rgba8unorm);
static_assert(!from_string<Cull>("Back") && !from_string<Cull>(""));

TEST(Names, GoWithTheirLimitsAndCounters) {
  std::map<std::string, std::uint64_t> found;
  const auto note = [&](const char* name, const auto& value) {
    if constexpr (requires { found[name] = value; }) found[name] = value;
  };
  for_each_limit(Limits{.max_push_size = 128}, note);
  for_each_counter(Counters{.barriers = 3}, note);
  EXPECT_EQ(found.at("max_push_size"), 128U);
  EXPECT_EQ(found.at("barriers"), 3U);
  EXPECT_EQ(found.at("draws"), 0U);
}

TEST(Version, HasTheSameNumbersAsItsText) {
  EXPECT_EQ(HALYARD_VERSION_STRING, std::to_string(HALYARD_VERSION_MAJOR) + '.' +
                                        std::to_string(HALYARD_VERSION_MINOR) + '.' +
                                        std::to_string(HALYARD_VERSION_PATCH));
  static_assert(HALYARD_VERSION >= HALYARD_MAKE_VERSION(0, 1, 0));
  static_assert(HALYARD_MAKE_VERSION(1, 0, 0) > HALYARD_MAKE_VERSION(0, 999, 999));
}

TEST(CacheFolders, LieUnderTheGivenRoot) {
  EXPECT_EQ(cache_folders("/root").pipelines, "/root/pipelines");
  EXPECT_EQ(cache_folders("/root").sources, "/root/sources");
}

using PushConstantsByName = OnFake;

TEST_F(PushConstantsByName, TakeTheTypesOfTheShader) {
  const Kernel advance = kernel("advance");
  const PushValue salt{.name = "salt", .scalars = {3.0}};
  EXPECT_TRUE(std::ranges::equal(must(push_constants(advance, {salt})), bytes_of(3U)));
  EXPECT_ERROR(push_constants(advance, {}), binding_mismatch, "salt");
  EXPECT_ERROR(push_constants(advance, {salt, salt}), binding_mismatch, "salt");
  EXPECT_ERROR(push_constants(advance, {{"slat", {3}}}), binding_mismatch, "slat");
  EXPECT_ERROR(push_constants(advance, {{"salt", {3, 4}}}), binding_mismatch);
  EXPECT_ERROR(push_constants(advance, {{"salt", {-3}}}), invalid_argument);
  EXPECT_ERROR(push_constants(Kernel{}, {}), invalid_argument);
  EXPECT_ERROR(push_constants(RenderPipeline{}, {}), invalid_argument);
}

TEST(PushConstantMembers, AreStoredAtTheirOffsets) {
  std::array<std::int16_t, 4> block{7, 7, 7, 7};
  const PushMember apart{.type = ScalarType::int16, .offsets = {6, 2}};
  const std::array<Scalar, 2> scalars{-1, true};
  must(set_push_constant(writable_bytes_of(block), apart, scalars));
  EXPECT_EQ(block, (std::array<std::int16_t, 4>{7, 1, 7, -1}));
  EXPECT_ERROR(set_push_constant(writable_bytes_of(block).first(7), apart, scalars), out_of_range);
}

}  // namespace
}  // namespace halyard::test
