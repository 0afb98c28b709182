#include <gtest/gtest.h>

#include <algorithm>

#include "plan/random_work.hpp"

namespace halyard::plan {
namespace {

constexpr Options kRoomy{.heaps = {.alignment = 16, .max_size = 1 << 20}};

struct Life {
  std::uint32_t first = kNone;
  std::uint32_t last = 0;
  Use bytes{};  ///< In its heap.
};

/// Of the transients that are used, read back from the plan's ranges.
std::vector<Life> lives_in(const Work& work, const Planned& planned) {
  std::vector<Life> lives(work.resources.size());
  for (std::uint32_t origin = 0; origin < work.commands.size(); ++origin) {
    const HalyardSpan uses = work.commands[origin].uses;
    for (std::uint32_t index = uses.first; index < uses.first + uses.count; ++index) {
      const Use& use = work.uses[index];
      if (!work.resources[use.resource].transient) continue;
      const HalyardRange& range = planned.plan.ranges[index];
      const std::uint64_t begin = range.offset - use.begin;
      Life& life = lives[use.resource];
      life = {std::min(life.first, planned.level(origin)),
              std::max(life.last, planned.level(origin)),
              {range.resource, 0, Access::write, begin, begin + work.resources[use.resource].size}};
    }
  }
  std::erase_if(lives, [](const Life& life) { return life.first == kNone; });
  return lives;
}

TEST(Transients, ShareBytesOnlyWhenTheirLivesAreApart) {
  int shared = 0;
  for (unsigned seed = 0; seed < 300; ++seed) {
    SCOPED_TRACE(seed);
    const Work work = random_work(seed);
    const Planned planned(work);
    const std::vector<Life> lives = lives_in(work, planned);
    for (const Life& life : lives) {
      const std::uint64_t heap =
          planned.plan.heap_sizes.at(life.bytes.resource - work.resources.size());
      ASSERT_LE(life.bytes.end, heap);
      ASSERT_LE(heap, kOptions.heaps.max_size);
      ASSERT_EQ(life.bytes.begin % kOptions.heaps.alignment, 0);
      for (const Life& other : lives) {
        if (&other == &life || !hazard(life.bytes, other.bytes)) continue;
        ASSERT_TRUE(life.last < other.first || other.last < life.first);
        ++shared;
      }
    }
  }
  EXPECT_GT(shared, 0);
}

TEST(Transients, AChainNeedsTwo) {
  Work work;
  work.resources.assign(31, {.size = 256, .transient = true});
  for (std::uint32_t step = 0; step < 30; ++step) {
    add_dispatch(work, {{step, HALYARD_USAGE_STORAGE, Access::read, 0, 256},
                        {step + 1, HALYARD_USAGE_STORAGE, Access::write, 0, 256}});
  }
  EXPECT_EQ(Planned(work, kRoomy).plan.heap_sizes, std::vector<std::uint64_t>{512});
}

TEST(Transients, AreFilledWhenTheyAreNeededNotAllAtTheStart) {
  Work work{.resources = {{.size = 16}}};
  for (std::uint32_t layer = 1; layer <= 50; ++layer) {
    work.resources.push_back({.size = 1024, .transient = true});
    add_dispatch(work, {{layer, HALYARD_USAGE_STORAGE, Access::write, 0, 1024}});
    add_dispatch(work, {{layer, HALYARD_USAGE_STORAGE, Access::read, 0, 1024},
                        {0, HALYARD_USAGE_STORAGE, Access::read_write, 0, 16}});
  }
  const Planned planned(work, kRoomy);
  EXPECT_EQ(planned.plan.heap_sizes, std::vector<std::uint64_t>{2048});
  EXPECT_EQ(planned.plan.levels.size(), 51);
}

TEST(Transients, NeighbouringHolesMerge) {
  Work work;
  work.resources.assign(3, {.size = 64, .transient = true});
  work.resources.push_back({.size = 192, .transient = true});
  work.resources.push_back({.size = 16});
  for (std::uint32_t part = 0; part < 3; ++part) {
    add_dispatch(work, {{part, HALYARD_USAGE_STORAGE, Access::read, 0, 64},
                        {4, HALYARD_USAGE_STORAGE, Access::read, 0, 16}});
  }
  add_dispatch(work, {{3, HALYARD_USAGE_STORAGE, Access::write, 0, 192},
                      {4, HALYARD_USAGE_STORAGE, Access::write, 0, 16}});
  EXPECT_EQ(Planned(work, kRoomy).plan.heap_sizes, std::vector<std::uint64_t>{192});
}

TEST(Transients, ThatNoCommandUsesTakeNoMemory) {
  Work work{.resources = {{.size = 16}, {.size = 64, .transient = true}}};
  add_dispatch(work, {{0, HALYARD_USAGE_STORAGE, Access::write, 0, 16}});
  EXPECT_TRUE(Planned(work).plan.heap_sizes.empty());
}

}  // namespace
}  // namespace halyard::plan
