#include <gtest/gtest.h>

#include <algorithm>

#include "plan/random_work.hpp"

namespace halyard::plan {
namespace {

constexpr std::uint8_t kStorage = HALYARD_USAGE_STORAGE;

/// Calls `check` with each pair of commands that must keep their order.
template <class Check>
void for_each_hazard(const Work& work, Check check) {
  for (std::uint32_t later = 0; later < work.commands.size(); ++later) {
    for (std::uint32_t earlier = 0; earlier < later; ++earlier) {
      if (hazard(work, work.commands[earlier], work.commands[later])) check(earlier, later);
    }
  }
}

TEST(Schedule, KeepsHazardsApartInAsFewLevelsAsTheLongestChain) {
  for (unsigned seed = 0; seed < 300; ++seed) {
    SCOPED_TRACE(seed);
    const Work work = random_work(seed);
    const Planned planned(work);
    std::vector<std::size_t> chain(work.commands.size(), 1);
    for_each_hazard(work, [&](std::uint32_t earlier, std::uint32_t later) {
      ASSERT_LT(planned.level(earlier), planned.level(later));
      chain[later] = std::max(chain[later], chain[earlier] + 1);
    });
    EXPECT_EQ(planned.plan.levels.size(), std::ranges::max(chain));
    EXPECT_EQ(planned.plan.commands.size() - std::ranges::count(planned.plan.origins, kNone),
              work.commands.size());
    for (const HalyardLevel& level : planned.plan.levels) EXPECT_GT(level.commands.count, 0);
  }
}

TEST(Schedule, WithoutReorderingEndsALevelOnlyAtAHazard) {
  for (unsigned seed = 0; seed < 200; ++seed) {
    SCOPED_TRACE(seed);
    const Work work = random_work(seed);
    const Planned planned(work, {.reorder = false, .heaps = kOptions.heaps});
    std::uint32_t level = 0;
    std::uint32_t first = 0;
    for (std::uint32_t index = 0; index < work.commands.size(); ++index) {
      if (std::ranges::any_of(
              slice(work.commands, {first, index - first}),
              [&](const Command& other) { return hazard(work, other, work.commands[index]); })) {
        ++level;
        first = index;
      }
      ASSERT_EQ(planned.position(index), index);
      ASSERT_EQ(planned.level(index), level);
    }
  }
}

TEST(Schedule, SomeBarrierBetweenEveryHazardCoversBothKindsOfUse) {
  for (unsigned seed = 0; seed < 200; ++seed) {
    SCOPED_TRACE(seed);
    const Work work = random_work(seed);
    const Planned planned(work);
    for_each_hazard(work, [&](std::uint32_t earlier, std::uint32_t later) {
      const std::uint32_t first = planned.level(earlier) + 1;
      const auto between = slice(planned.plan.levels, {first, planned.level(later) + 1 - first});
      for (const Use& a : slice(work.uses, work.commands[earlier].uses)) {
        for (const Use& b : slice(work.uses, work.commands[later].uses)) {
          ASSERT_TRUE(std::ranges::any_of(between, [&](const HalyardLevel& level) {
            return (level.after & a.usage) != 0 && (level.before & b.usage) != 0;
          }));
        }
      }
    });
  }
}

TEST(Schedule, BarriersBetweenKernelsNameOnlyKernels) {
  Work work{.resources = {{.size = 16}}};
  add_dispatch(work, {{0, HALYARD_USAGE_INDIRECT, Access::read, 0, 12}});
  for (int step = 0; step < 2; ++step) add_dispatch(work, {{0, kStorage, Access::write, 0, 16}});
  const Planned planned(work);
  ASSERT_EQ(planned.plan.levels.size(), 3);
  EXPECT_EQ(planned.plan.levels[1].after, kStorage | HALYARD_USAGE_INDIRECT);
  EXPECT_EQ(planned.plan.levels[2].after, kStorage);
  EXPECT_EQ(planned.plan.levels[2].before, kStorage);
}

TEST(Schedule, ManyPartsWrittenAndThenAllReadTakeTwoLevels) {
  constexpr std::uint64_t kParts = 20000;
  Work work{.resources = {{.size = kParts}}};
  for (std::uint64_t part = kParts; part > 0; --part) {
    add_dispatch(work, {{0, kStorage, Access::write, part - 1, part}});
  }
  for (std::uint64_t part = 0; part < kParts; ++part) {
    add_dispatch(work, {{0, kStorage, Access::read, 0, kParts}});
  }
  const Planned planned(work, {.heaps = kOptions.heaps});
  ASSERT_EQ(planned.plan.levels.size(), 2);
  EXPECT_EQ(planned.plan.levels[0].commands.count, kParts);
}

}  // namespace
}  // namespace halyard::plan
