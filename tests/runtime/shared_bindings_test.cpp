// The one list that is made of the bindings of several stages.
#include <gmock/gmock.h>

#include "halyard/entry_point.hpp"
#include "support/expect.hpp"

namespace halyard::test {
namespace {

using enum Access;
using enum BindingKind;
using testing::ElementsAre;

Result<std::vector<BindingInfo>> shared(std::vector<BindingInfo> first,
                                        std::vector<BindingInfo> second) {
  const EntryPoint vertex{.name = "v", .stage = Stage::vertex, .bindings = std::move(first)};
  const EntryPoint fragment{.name = "f", .stage = Stage::fragment, .bindings = std::move(second)};
  return shared_bindings(std::array{&vertex, &fragment});
}

TEST(SharedBindings, OfOneNumberAreOneForEachKind) {
  const BindingInfo b0{{"b"}, uniform_buffer, read};
  const BindingInfo t0{{"t"}, sampled_texture, read};
  const BindingInfo s0{{"s"}, sampler, read};
  EXPECT_THAT(must(shared({t0, s0}, {b0, t0})), ElementsAre(b0, t0, s0));
  EXPECT_THAT(must(shared({{{"unused"}, uniform_buffer, none}}, {t0, s0})), ElementsAre(t0, s0));
  EXPECT_THAT(must(shared({{{"in"}, storage_buffer, read}}, {{{"out"}, storage_buffer, write}})),
              ElementsAre(BindingInfo{{"in", "out"}, storage_buffer, read_write}));
}

TEST(SharedBindings, MatchALoneBufferToOneOfTwoByWhetherItIsWritten) {
  const BindingInfo t0{{"t"}, storage_buffer, read};
  const BindingInfo u0{{"u"}, storage_buffer, write};
  EXPECT_THAT(must(shared({t0}, {t0, u0})), ElementsAre(t0, u0));
  EXPECT_THAT(must(shared({t0, u0}, {u0})), ElementsAre(t0, u0));
}

TEST(SharedBindings, OfOneKindHaveToAgree) {
  const BindingInfo plane{{"plane"}, sampled_texture, read};
  const BindingInfo list{
      .names = {"list"}, .kind = sampled_texture, .access = read, .array_size = 2};
  EXPECT_ERROR(shared({plane}, {list}), binding_mismatch, "plane", "list");
  EXPECT_ERROR(shared({plane, plane}, {}), invalid_argument, "order");
}

}  // namespace
}  // namespace halyard::test
