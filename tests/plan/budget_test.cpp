#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>

#include "plan/random_work.hpp"

namespace halyard::plan {
namespace {

/// The most bytes of transients that are alive at once, when commands run at these times.
std::uint64_t peak(const Work& work, const std::vector<std::uint32_t>& times) {
  std::vector<std::uint64_t> alive(work.commands.size());
  for (std::uint32_t resource = 0; resource < work.resources.size(); ++resource) {
    std::vector<std::uint32_t> used;
    for (std::size_t command = 0; command < work.commands.size(); ++command) {
      const auto uses = slice(work.uses, work.commands[command].uses);
      if (std::ranges::count(uses, resource, &Use::resource) > 0) used.push_back(times[command]);
    }
    if (!work.resources[resource].transient || used.empty()) continue;
    const auto [first, last] = std::ranges::minmax(used);
    for (std::uint32_t at = first; at <= last; ++at) alive[at] += work.resources[resource].size;
  }
  return std::ranges::max(alive);
}

TEST(Budget, BoundsWhatReorderingAddsAndKeepsEveryHazard) {
  for (unsigned seed = 0; seed < 600; ++seed) {
    SCOPED_TRACE(seed);
    const Work work = random_work(seed);
    Options options = kOptions;
    options.reorder = seed % 4 != 0;
    options.transient_budget = std::uint64_t{seed % 3} * 40;
    const Planned planned(work, options);
    const std::vector<std::uint32_t>& levels = planned.scratch.schedule.levels;

    std::vector<std::uint32_t> as_written(work.commands.size());
    std::iota(as_written.begin(), as_written.end(), 0);
    EXPECT_LE(peak(work, levels), peak(work, as_written) + options.transient_budget);
    for (const HalyardLevel& level : planned.plan.levels) EXPECT_GT(level.commands.count, 0U);
    for (std::uint32_t later = 0; later < work.commands.size(); ++later) {
      for (std::uint32_t earlier = 0; earlier < later; ++earlier) {
        if (!hazard(work, work.commands[earlier], work.commands[later])) continue;
        ASSERT_LT(levels[earlier], levels[later]);
      }
    }
  }
}

/// Chains one after another, in which each step writes a new transient of 16 bytes.
Work chains(std::uint32_t number, std::uint32_t steps) {
  Work work;
  for (std::uint32_t chain = 0; chain < number; ++chain) {
    work.resources.emplace_back();
    for (std::uint32_t step = 0; step < steps; ++step) {
      const std::uint32_t next = count(work.resources);
      work.resources.push_back({.size = 16, .transient = step + 1 < steps});
      add_dispatch(work, {{next - 1, HALYARD_USAGE_STORAGE, Access::read, 0, 16},
                          {next, HALYARD_USAGE_STORAGE, Access::write, 0, 16}});
    }
  }
  return work;
}

TEST(Budget, RunsAsManyChainsAbreastAsItHolds) {
  Options options = kOptions;
  options.transient_budget = std::uint64_t{7} * 32;
  EXPECT_EQ(Planned(chains(8, 125), options).plan.levels.size(), 125U);

  const Planned many(chains(80, 125), options);
  EXPECT_LE(many.plan.levels.size(), 10U * 125);
  EXPECT_EQ(many.plan.heap_sizes, std::vector<std::uint64_t>{std::uint64_t{8} * 32});
}

}  // namespace
}  // namespace halyard::plan
