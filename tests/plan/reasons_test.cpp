#include "plan/reasons.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "plan/random_work.hpp"

namespace halyard::plan {
namespace {

TEST(Reasons, AreBoundedWhereManyWaitForMany) {
  constexpr std::uint64_t kMany = 300;
  Work work;
  work.resources.emplace_back();
  for (std::uint64_t i = 0; i < kMany; ++i)
    add_dispatch(work, {{0, HALYARD_USAGE_STORAGE, Access::write, i, i + 1}});
  for (std::uint64_t i = 0; i < kMany; ++i)
    add_dispatch(work, {{0, HALYARD_USAGE_STORAGE, Access::read, i % 7, kMany - (i % 11)}});
  const Planned planned(work);
  const std::vector<Reason> reasons = find_reasons(work, planned.scratch.placement, planned.plan);
  EXPECT_THAT(reasons.size(),
              testing::AllOf(testing::Ge(kMany), testing::Le(kMany * (kMostBehindJoin + 4))));
}

TEST(Reasons, EveryBarrierHasOneThatIsARealHazard) {
  for (unsigned seed = 0; seed < 200; ++seed) {
    SCOPED_TRACE(seed);
    const Work work = random_work(seed);
    const Planned planned(
        work, {.reorder = seed % 2 == 0, .dependencies = true, .heaps = kOptions.heaps});
    const auto& levels = planned.scratch.schedule.levels;
    std::set<std::uint32_t> explained{0};
    for (const Reason& why : find_reasons(work, planned.scratch.placement, planned.plan)) {
      const bool reused = why.hazard == Explanation::Hazard::reused_memory;
      const Command& earlier = work.commands[why.earlier];
      const Command& later = work.commands[why.later];
      EXPECT_TRUE(reused || hazard(work, earlier, later));
      if (!reused && levels[why.earlier] + 1 == levels[why.later])
        explained.insert(levels[why.later]);
      if (reused || why.bytes.resource == kNone) continue;
      for (const Command* command : {&earlier, &later}) {
        EXPECT_TRUE(std::ranges::any_of(slice(work.uses, command->uses), [&](const Use& use) {
          return use.resource == why.bytes.resource && use.begin <= why.bytes.offset &&
                 use.end >= why.bytes.offset + why.bytes.size;
        }));
      }
    }
    EXPECT_EQ(explained.size(), planned.plan.levels.size());
  }
}

}  // namespace
}  // namespace halyard::plan
