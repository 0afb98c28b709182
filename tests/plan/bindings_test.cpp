#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <set>
#include <tuple>

#include "halyard/bytes.hpp"
#include "plan/layout.hpp"
#include "plan/random_work.hpp"

namespace halyard::plan {
namespace {

using Content = std::vector<std::tuple<std::uint32_t, std::uint32_t, std::uint64_t, std::uint64_t>>;

Content content_of(const Plan& plan, const HalyardSet& set) {
  Content content;
  for (const auto& [binding, range] : slice(plan.descriptors, set.descriptors)) {
    content.emplace_back(binding, range.resource, range.offset, range.size);
  }
  return content;
}

/// What a command buffer would have bound.
struct BoundState {
  std::uint32_t layout = kNone;
  std::uint32_t kernel = kNone;
  Content set;
  std::vector<std::byte> push;
};

void expect_exact_and_minimal(const Work& work, const Plan& plan, const HalyardCommand& command,
                              BoundState& bound) {
  if (work.kernels[command.kernel].layout != bound.layout) {
    bound = {.layout = work.kernels[command.kernel].layout};
  }
  EXPECT_EQ((command.changes & HALYARD_CHANGES_KERNEL) != 0, command.kernel != bound.kernel);
  bound.kernel = command.kernel;

  const auto bytes = slice(plan.push, command.push);
  const std::vector<std::byte> push(bytes.begin(), bytes.end());
  EXPECT_EQ((command.changes & HALYARD_CHANGES_PUSH) != 0, !push.empty() && push != bound.push);
  if (!push.empty()) bound.push = push;

  Content wanted;
  for (const HalyardRange& range : slice(plan.ranges, command.ranges)) {
    wanted.emplace_back(count(wanted), range.resource, range.offset, range.size);
  }
  EXPECT_EQ(command.binds.count, !wanted.empty() && wanted != bound.set ? 1 : 0);
  for (const HalyardBind& bind : slice(plan.binds, command.binds)) {
    EXPECT_EQ(bind.sets.count, 1);
    const std::uint32_t set = plan.bound_sets[bind.sets.first];
    EXPECT_EQ(plan.sets[set].layout, bound.layout);
    bound.set = content_of(plan, plan.sets[set]);
  }
  EXPECT_TRUE(wanted.empty() || bound.set == wanted);
}

TEST(Bindings, EachDispatchSeesItsOwnAndNothingIsBoundOrWrittenTwice) {
  Scratch scratch;  // Shared, to show that one plan leaves nothing behind for the next.
  Plan plan;
  for (unsigned seed = 0; seed < 300; ++seed) {
    SCOPED_TRACE(seed);
    const Work work = random_work(seed);
    make_plan(work, kOptions, scratch, plan);
    BoundState bound;
    for (const HalyardCommand& command : plan.commands) {
      if (command.kernel != kNone) expect_exact_and_minimal(work, plan, command, bound);
    }
    std::set<std::pair<std::uint32_t, Content>> distinct;
    for (const HalyardSet& set : plan.sets) distinct.emplace(set.layout, content_of(plan, set));
    EXPECT_EQ(distinct.size(), plan.sets.size());
  }
}

constexpr LayoutShape kGenerous{1000, 1000, 4096};

TEST(Layout, OrdinaryKernelsShareOne) {
  EXPECT_EQ(canonical_shape({1, 0, 0}, kGenerous), canonical_shape({16, 4, 256}, kGenerous));
}

TEST(Layout, GrowsForALargeKernelButNeverPastTheLimits) {
  EXPECT_EQ(canonical_shape({17, 0, 0}, kGenerous), (LayoutShape{32, 4, 256}));
  EXPECT_EQ(canonical_shape({17, 0, 0}, {20, 12, 128}), (LayoutShape{20, 4, 128}));
  EXPECT_EQ(canonical_shape({1, 1, 4}, {4, 12, 128}), (LayoutShape{4, 4, 128}));
}

TEST(Layout, RenumbersUsedBindingsByKindAndLeavesUnusedOnes) {
  const EntryPoint entry{
      .bindings = {{.kind = BindingKind::uniform_buffer, .access = Access::read},
                   {.kind = BindingKind::storage_buffer, .access = Access::none},
                   {.kind = BindingKind::storage_buffer, .access = Access::write}}};
  const std::array<std::uint32_t, 6> code{7, 7, 8, 8, 9, 9};
  const Variant variant{.code = bytes_of(code), .binding_sites = {{0, 0, 1}, {1, 2, 3}, {2, 4, 5}}};
  EXPECT_EQ(needs_of(entry), (LayoutShape{1, 1, 0}));
  EXPECT_THAT(renumber(variant, layout_for(entry, variant, kGenerous, false).places),
              testing::ElementsAre(0, 16, 8, 8, 0, 0));
}

}  // namespace
}  // namespace halyard::plan
