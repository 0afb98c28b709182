#include "plan/parts.hpp"

#include <gtest/gtest.h>

#include <random>

namespace halyard::plan {
namespace {

/// Levels of dispatches and passes, already in their order.
struct Laid {
  void add(std::uint32_t kind, std::uint32_t followers = 0) {
    const bool runs_shaders = kind == HALYARD_COMMAND_DISPATCH || kind == HALYARD_COMMAND_DRAW;
    plan.origins.push_back(count(work.commands));
    plan.commands.push_back({.kind = kind, .kernel = runs_shaders ? 0 : kNone});
    work.commands.push_back({.kind = kind, .followers = followers});
    ++plan.levels.back().commands.count;
  }
  void add_level() { plan.levels.push_back({.commands = {count(plan.commands), 0}}); }
  void add_pass(std::uint32_t draws) {
    add(HALYARD_COMMAND_BEGIN_PASS, draws + 1);
    for (std::uint32_t draw = 0; draw < draws; ++draw) add(HALYARD_COMMAND_DRAW);
    add(HALYARD_COMMAND_END_PASS);
  }

  Work work{.graphics = {.passes = {{}}}};
  Plan plan;
};

Laid random_levels(std::uint32_t seed) {
  std::mt19937 random(seed);
  Laid laid;
  for (auto levels = 1 + (random() % 30); levels > 0; --levels) {
    laid.add_level();
    for (auto leaders = 1 + (random() % 5); leaders > 0; --leaders) {
      if (random() % 8 == 0) {
        laid.add_pass(static_cast<std::uint32_t>(random() % 1500));
      } else {
        laid.add(HALYARD_COMMAND_DISPATCH);
      }
    }
  }
  return laid;
}

void expect_described(const Plan& plan) {
  std::vector<std::uint32_t> levels, passes;  // For each command.
  std::uint32_t open = kNone;
  for (std::uint32_t level = 0; level < plan.levels.size(); ++level) {
    for (const HalyardCommand& command : slice(plan.commands, plan.levels[level].commands)) {
      passes.push_back(open);
      if (command.kind == HALYARD_COMMAND_BEGIN_PASS) open = count(levels);
      if (command.kind == HALYARD_COMMAND_END_PASS) open = kNone;
      levels.push_back(level);
    }
  }
  std::uint32_t next = 0;
  for (const auto& [commands, its_levels, pass] : plan.parts) {
    ASSERT_EQ(commands.first, next);
    ASSERT_GT(commands.count, 0);
    for (std::uint32_t index = next; index < next + commands.count; ++index) {
      ASSERT_EQ(plan.commands[index].changes == HALYARD_CHANGES_ALL, index == next && next > 0);
    }
    next += commands.count;
    EXPECT_EQ(pass, passes[commands.first]);
    EXPECT_EQ(its_levels.first, levels[commands.first]);
    EXPECT_EQ(its_levels.first + its_levels.count - 1, levels[next - 1]);
  }
  EXPECT_EQ(next, plan.parts.empty() ? 0 : plan.commands.size());
}

TEST(Parts, CoverThePlanAndKnowTheirLevelsAndPasses) {
  int cut = 0;
  for (std::uint32_t seed = 0; seed < 200; ++seed) {
    SCOPED_TRACE(seed);
    auto [work, plan] = random_levels(seed);
    cut_for_threads(work, 4, plan);
    cut += plan.parts.empty() ? 0 : 1;
    EXPECT_LE(plan.parts.size(), 8);
    expect_described(plan);
    cut_by_count(work, 100, plan);
    expect_described(plan);
  }
  EXPECT_GT(cut, 100);
}

TEST(Parts, OfALongPassAreAboutEqual) {
  Laid laid;
  laid.add_level();
  laid.add_pass(8000);
  cut_for_threads(laid.work, 4, laid.plan);
  ASSERT_EQ(laid.plan.parts.size(), 8);
  for (const HalyardPart& part : laid.plan.parts) EXPECT_NEAR(part.commands.count, 1000, 20);
}

TEST(Parts, AreNotMadeOfAShortPlanOrOfAPassWithQueriesOrForOneThread) {
  const auto parts = [](std::uint32_t draws, std::uint32_t queries, std::uint32_t threads) {
    Laid laid;
    laid.work.graphics.passes[0].occlusion_queries = queries;
    laid.add_level();
    laid.add_pass(draws);
    cut_for_threads(laid.work, threads, laid.plan);
    return laid.plan.parts.size();
  };
  EXPECT_EQ(parts(900, 0, 4), 0);
  EXPECT_EQ(parts(8000, 1, 4), 0);
  EXPECT_EQ(parts(8000, 0, 1), 0);
}

}  // namespace
}  // namespace halyard::plan
