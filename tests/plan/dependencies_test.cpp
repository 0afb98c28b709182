#include <gtest/gtest.h>

#include <algorithm>
#include <bitset>

#include "plan/random_work.hpp"

namespace halyard::plan {
namespace {

Use reading(std::uint32_t resource, std::uint64_t begin = 0, std::uint64_t end = 16) {
  return {resource, HALYARD_USAGE_STORAGE, Access::read, begin, end};
}

Use writing(std::uint32_t resource, std::uint64_t begin = 0, std::uint64_t end = 16) {
  return {resource, HALYARD_USAGE_STORAGE, Access::write, begin, end};
}

std::size_t joins_in(const Plan& plan) { return std::ranges::count(plan.origins, kNone); }

void expect_levels_fit(const Plan& plan) {
  std::uint32_t index = 0;
  for (const HalyardLevel& level : plan.levels) {
    ASSERT_EQ(level.commands.first, index);
    for (const HalyardCommand& command : slice(plan.commands, level.commands)) {
      const bool is_join = plan.origins[index++] == kNone;
      ASSERT_EQ(command.kind == HALYARD_COMMAND_JOIN, is_join);
      ASSERT_TRUE(!is_join || (command.kernel == kNone && command.ranges.count == 0));
      for (const std::uint32_t other : slice(plan.dependencies, command.dependencies)) {
        ASSERT_TRUE(other < level.commands.first || plan.origins[other] == kNone);
      }
    }
  }
  EXPECT_EQ(index, plan.commands.size());
}

/// Expects each command to come after just those that hazards put before it, directly or not.
void expect_exact_order(const Work& work, const Plan& plan) {
  Work placed = work;
  for (std::size_t index = 0; index < placed.uses.size(); ++index) {
    const HalyardRange& range = plan.ranges[index];
    Use& use = placed.uses[index];
    use = {range.resource, use.usage, use.access, range.offset, range.offset + range.size};
  }
  using Commands = std::bitset<256>;
  std::vector<Commands> stated(plan.commands.size());
  std::vector<Commands> needed(plan.commands.size());
  for (std::uint32_t index = 0; index < plan.commands.size(); ++index) {
    const auto listed = slice(plan.dependencies, plan.commands[index].dependencies);
    for (const std::uint32_t other : listed) {
      ASSERT_LT(other, index);
      ASSERT_EQ(std::ranges::count(listed, other), 1);
      stated[index] |= stated[other];
      stated[index].set(other, plan.origins[other] != kNone);
    }
    if (plan.origins[index] == kNone) continue;
    for (std::uint32_t other = 0; other < index; ++other) {
      if (plan.origins[other] != kNone && hazard(placed, placed.commands[plan.origins[other]],
                                                 placed.commands[plan.origins[index]])) {
        needed[index] |= needed[other];
        needed[index].set(other);
      }
    }
    ASSERT_EQ(stated[index], needed[index]) << "command " << index;
  }
}

/// Bursts of reads or of writes, over parts of a buffer or most of it, which is where joins arise.
Work bursts(unsigned seed) {
  std::mt19937 random(seed);
  Work work{.resources = {{}, {}}};
  for (int burst = 0; burst < 10; ++burst) {
    const std::uint32_t resource = random() % 2;
    const bool wide = random() % 2 == 0;
    for (std::uint64_t part = 0, parts = 1 + (random() % 12); part < parts; ++part) {
      const Use use = wide ? reading(resource, random() % 2, 12 - (random() % 2))
                           : writing(resource, part, part + 1);
      if (random() % 6 != 0) {
        add_dispatch(work, {use});
      } else {
        add_dispatch(work, {use, reading(random() % 2, part, 12)});
      }
      work.commands.back().touches_everything = random() % 100 == 0;
    }
  }
  return work;
}

TEST(Dependencies, OrderEveryHazardInPlacedMemoryAndNothingElse) {
  std::size_t joins = 0;
  for (unsigned seed = 0; seed < 400; ++seed) {
    SCOPED_TRACE(seed);
    const Work work = seed % 2 == 0 ? random_work(seed) : bursts(seed);
    const Planned planned(work);
    expect_exact_order(work, planned.plan);
    expect_levels_fit(planned.plan);
    joins += joins_in(planned.plan);
  }
  EXPECT_GT(joins, 100);
}

TEST(Dependencies, GiveChainsOneEdgeForEachCommand) {
  constexpr std::uint32_t kChains = 3;
  constexpr std::uint32_t kWeights = 0;
  Work work{.resources = std::vector<Resource>(1 + (3 * kChains))};
  add_dispatch(work, {writing(kWeights)});
  for (std::uint32_t first = 1; first < work.resources.size(); first += 3) {
    // Each step swaps two buffers, reads what all chains share, and appends to what it reads whole.
    for (std::uint32_t step = 0; step < 50; ++step) {
      add_dispatch(work, {reading(first + (step % 2)), writing(first + 1 - (step % 2)),
                          step % 3 == 0   ? reading(kWeights)
                          : step % 3 == 1 ? writing(first + 2, step, step + 1)
                                          : reading(first + 2, 0, step)});
    }
  }
  const Planned planned(work);
  ASSERT_EQ(planned.plan.commands.size(), work.commands.size());
  for (std::uint32_t index = 1; index < work.commands.size(); ++index) {
    EXPECT_EQ(planned.plan.commands[index].dependencies.count, 1) << "command " << index;
  }
  expect_exact_order(work, planned.plan);
}

TEST(Dependencies, AreFewWhereManyWritePartsAndManyReadAll) {
  constexpr std::uint32_t kMany = 5000;
  Work work{.resources = {{}}};
  for (int round = 0; round < 2; ++round) {
    for (std::uint32_t part = 0; part < kMany; ++part) {
      add_dispatch(work, {writing(0, part, part + 1)});
    }
    for (std::uint32_t reader = 0; reader < kMany; ++reader) {
      add_dispatch(work, {reading(0, 0, kMany)});
    }
  }
  const Planned planned(work);
  EXPECT_EQ(planned.plan.levels.size(), 4);
  EXPECT_LE(planned.plan.dependencies.size(), 2 * work.commands.size());
  expect_levels_fit(planned.plan);
}

TEST(Dependencies, HaveNoJoinThatSavesNothing) {
  Work work{.resources = {{}}};
  for (std::uint32_t part = 0; part < 32; ++part) add_dispatch(work, {writing(0, part, part + 1)});
  add_dispatch(work, {reading(0, 0, 32)});
  const Planned planned(work);
  EXPECT_EQ(joins_in(planned.plan), 0);
  EXPECT_EQ(planned.plan.dependencies.size(), 32);
}

}  // namespace
}  // namespace halyard::plan
