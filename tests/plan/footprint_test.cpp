#include "plan/footprint.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include "plan/random_work.hpp"

namespace halyard::plan {
namespace {

Footprint footprint_of(std::span<const Use> uses) {
  Footprint footprint;
  for (const Use& use : uses) footprint.add({use.resource, use.begin, use.end}, use.access);
  return footprint;
}

TEST(Footprint, ConflictsExactlyWhereSomeUseHasAHazard) {
  for (unsigned seed = 0; seed < 300; ++seed) {
    SCOPED_TRACE(seed);
    const Work work = random_work(seed);
    const auto older = std::span(work.uses).first(work.uses.size() / 2);
    Footprint footprint = footprint_of(older);
    for (const Use& use : std::span(work.uses).subspan(older.size())) {
      const bool expected =
          std::ranges::any_of(older, [&](const Use& it) { return hazard(it, use); });
      Footprint single = footprint_of({&use, 1});
      ASSERT_EQ(footprint.conflicts({use.resource, use.begin, use.end}, use.access), expected);
      ASSERT_EQ(footprint.conflicts(single), expected);
      ASSERT_EQ(single.conflicts(footprint), expected);
    }
  }
}

TEST(Footprint, OfEverythingConflictsWithAnyOther) {
  Footprint everything;
  everything.add_everything();
  Footprint other;
  other.add({1, 0, 4}, Access::read);
  EXPECT_TRUE(everything.conflicts(other));
  EXPECT_TRUE(other.conflicts(everything));
  everything.clear();
  EXPECT_FALSE(other.conflicts(everything));
}

TEST(Footprint, OfABorderConflictsWithAnyOtherButWithNoMapping) {
  Footprint border;
  border.add_border();
  Footprint other;
  other.add({1, 0, 4}, Access::read);
  EXPECT_TRUE(border.conflicts(other));
  EXPECT_TRUE(other.conflicts(border));
  EXPECT_FALSE(border.has_everything() || border.conflicts({1, 0, 4}, Access::write));
  border.clear();
  EXPECT_FALSE(other.conflicts(border));
}

}  // namespace
}  // namespace halyard::plan
