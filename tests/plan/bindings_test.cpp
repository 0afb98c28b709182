#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <map>
#include <set>

#include "plan/binding_work.hpp"
#include "plan/costs.hpp"
#include "plan/random_work.hpp"
#include "plan/rebinding.hpp"

namespace halyard::plan {
namespace {

using testing::ElementsAre;

constexpr LayoutLimits kLeast{{4, 12, 128}, 4, 4, 8};  // What Vulkan guarantees.
constexpr LayoutLimits kMiddling{{16, 12, 128}, 4, 4, 8};
constexpr LayoutLimits kAmple{{1 << 20, 1 << 20, 256}, 8, 16, 15};

Options options_for(LayoutLimits limits, std::uint32_t rebinds = 0,
                    Layouts layouts = Layouts::planned) {
  return {.rebinds = rebinds, .layouts = layouts, .limits = limits};
}

/// What a command buffer would have bound, by Vulkan's rules.
class CommandBuffer {
 public:
  CommandBuffer(const BindingWork& made, const Plan& plan) : made_(made), plan_(plan) {}

  void expect_exact_and_minimal(const HalyardCommand& command) {
    const Kernel& kernel = kernels_of(made_.work, plan_)[command.kernel];
    if (std::exchange(layout_, kernel.layout) != kernel.layout) {
      sets_.clear();
      push_.clear();
    }
    EXPECT_EQ((command.changes & HALYARD_CHANGES_KERNEL) != 0, command.kernel != kernel_);
    kernel_ = command.kernel;

    const auto push = slice(plan_.push, command.push);
    const bool present = std::ranges::mismatch(push, push_).in1 == push.end();
    EXPECT_EQ((command.changes & HALYARD_CHANGES_PUSH) == 0, present);
    if (!present) push_.assign(push.begin(), push.end());

    std::uint32_t after_last = kNone;
    for (const HalyardBind& call : slice(plan_.bindings.binds, command.binds)) {
      const std::uint32_t first =
          plan_.bindings.sets[plan_.bindings.bound_sets[call.sets.first]].set;
      EXPECT_NE(first, after_last) << "two calls could have been one";
      after_last = first + call.sets.count;
      bind(call, first);
    }
    std::set<std::pair<std::uint32_t, std::uint32_t>> taken;
    for_each_binding(kernel, command, plan_, [&](auto index, const auto& place, const auto& range) {
      EXPECT_EQ(place.kind, made_.work.kernels[command.kernel].places[index].kind);
      EXPECT_TRUE(std::ranges::any_of(
          places(), [&](auto& it) { return same_places({&it, 1}, {&place, 1}); }));
      EXPECT_TRUE(taken.emplace(place.set, place.binding).second);
      EXPECT_TRUE(same_range(sets_[place.set].ranges.at(place.binding), range));
    });
  }

 private:
  struct Bound {
    std::uint32_t set = kNone;
    std::vector<std::uint32_t> offsets;
    std::map<std::uint32_t, HalyardRange> ranges;
  };

  const std::vector<HalyardPlace>& places() const { return made_.layout(plan_, layout_).places; }

  void bind(const HalyardBind& call, std::uint32_t number) {
    auto offsets = slice(plan_.bindings.offsets, call.offsets);
    bool changed = false;
    for (const std::uint32_t index : slice(plan_.bindings.bound_sets, call.sets)) {
      const HalyardSet& set = plan_.bindings.sets[index];
      ASSERT_EQ(std::pair(set.layout, set.set), std::pair(layout_, number));
      Bound next{index};
      for (const auto& [binding, range] : slice(plan_.bindings.descriptors, set.descriptors)) {
        EXPECT_TRUE(next.ranges.emplace(binding, range).second);
      }
      for (const HalyardPlace& place : places()) {
        if (place.set != number || (place.flags & HALYARD_PLACE_DYNAMIC) == 0) continue;
        ASSERT_FALSE(offsets.empty());
        next.offsets.push_back(offsets.front());
        offsets = offsets.subspan(1);
        if (!next.ranges.contains(place.binding)) continue;
        // An idle place too must stay inside its buffer.
        HalyardRange& range = next.ranges[place.binding];
        range.offset += next.offsets.back();
        EXPECT_TRUE(std::ranges::any_of(plan_.ranges, [&](const HalyardRange& it) {
          return it.resource == range.resource && it.offset + it.size >= range.offset + range.size;
        }));
      }
      Bound& bound = sets_[number++];
      changed |= bound.set != next.set || bound.offsets != next.offsets;
      bound = std::move(next);
    }
    EXPECT_TRUE(offsets.empty());
    EXPECT_TRUE(changed) << "a bind changed nothing";
  }

  const BindingWork& made_;
  const Plan& plan_;
  std::uint32_t layout_ = kNone;
  std::uint32_t kernel_ = kNone;
  std::map<std::uint32_t, Bound> sets_;
  std::vector<std::byte> push_;
};

/// Runs `check` on random work at each kind of limits, with and without rebinding.
void for_random_plans(
    Layouts layouts, unsigned seeds,
    const std::function<void(const BindingWork&, const Options&, const Plan&)>& check) {
  Scratch scratch;  // Shared, to show that one plan leaves nothing behind for the next.
  Plan plan;
  for (unsigned seed = 0; seed < seeds && !testing::Test::HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    constexpr std::array<std::uint32_t, 3> kRebinds{0, HALYARD_USAGE_STORAGE,
                                                    HALYARD_USAGE_STORAGE | HALYARD_USAGE_UNIFORM};
    for (const LayoutLimits& limits : {kLeast, kMiddling, kAmple}) {
      const Options options = options_for(limits, kRebinds[seed / 3 % 3], layouts);
      const BindingWork made = random_binding_work(seed, options);
      make_plan(made.work, options, scratch, plan);
      check(made, options, plan);
    }
  }
}

TEST(Bindings, EachDispatchSeesExactlyItsRangesAndNothingIsBoundInVain) {
  for (const Layouts layouts : {Layouts::planned, Layouts::canonical, Layouts::per_signature}) {
    for_random_plans(layouts, 150, [](const BindingWork& made, const Options&, const Plan& plan) {
      CommandBuffer buffer(made, plan);
      for (const HalyardCommand& command : plan.commands) buffer.expect_exact_and_minimal(command);
    });
  }
}

TEST(Bindings, NoTwoSetsAreEqual) {
  for (const Layouts layouts : {Layouts::planned, Layouts::canonical}) {
    for_random_plans(layouts, 50, [](const BindingWork&, const Options&, const Plan& plan) {
      std::set<std::vector<std::uint64_t>> distinct;
      for (const HalyardSet& set : plan.bindings.sets) {
        std::vector<std::uint64_t> key{set.layout, set.set};
        for (const auto& [binding, range] : slice(plan.bindings.descriptors, set.descriptors)) {
          key.insert(key.end(), {binding, range.resource, range.offset, range.size});
        }
        EXPECT_TRUE(distinct.insert(key).second);
      }
    });
  }
}

void expect_within(const Layout& layout, const LayoutLimits& limits) {
  std::array<std::uint32_t, 2> all{};
  std::array<std::uint32_t, 2> dynamic{};
  std::map<std::uint32_t, std::uint32_t> flags;
  for (const HalyardPlace& place : layout.places) {
    ++all.at(place.kind);
    dynamic.at(place.kind) += (place.flags & HALYARD_PLACE_DYNAMIC) != 0;
    EXPECT_NE(flags[place.set] |= place.flags, HALYARD_PLACE_DYNAMIC | HALYARD_PLACE_LATE);
    EXPECT_LT(place.set, limits.sets);
  }
  EXPECT_LE(all[0], limits.shape.storage_bindings);
  EXPECT_LE(all[1], limits.shape.uniform_bindings);
  EXPECT_LE(dynamic[0], limits.dynamic_storage);
  EXPECT_LE(dynamic[1], limits.dynamic_uniform);
  EXPECT_LE(layout.push_size, limits.shape.push_size);
}

/// Those that each recording writes for itself.
std::ptrdiff_t sets_with_slots(const Work& work, const Plan& plan) {
  return std::ranges::count_if(plan.bindings.sets, [&](const HalyardSet& set) {
    return std::ranges::any_of(slice(plan.bindings.descriptors, set.descriptors),
                               [&](auto& it) { return work.resources[it.range.resource].slot; });
  });
}

TEST(Planner, TakesASlotThatEveryDispatchReadsOutOfTheirSets) {
  const Options options = options_for(kAmple, HALYARD_USAGE_STORAGE | HALYARD_USAGE_UNIFORM);
  for (const char* bindings : {"ss", "us"}) {
    BindingWork made(options);
    const std::uint32_t slot = made.add_resource({.slot = true});
    const std::uint32_t kernel = made.add_kernel(bindings);
    for (int step = 0; step < 50; ++step)
      made.dispatch(kernel, {{slot, 0, 4}, {made.add_resource(), 0, 4}});
    const Planned planned(made.work, options);
    const Rebinding rebinding = find_rebinding(made.work, options, planned.plan);
    EXPECT_TRUE(rebinding.movable[slot]);
    ASSERT_EQ(rebinding.sets.size(), 1);
    EXPECT_EQ(planned.plan.bindings.sets[rebinding.sets[0]].descriptors.count, 1);
  }
}

TEST(Planner, KeepsTheCanonicalLayoutUnlessOneWithinTheLimitsNeedsFewerBindsOrSets) {
  std::array<int, 2> taken{};
  for_random_plans(
      Layouts::planned, 300, [&](const BindingWork& made, Options options, const Plan& plan) {
        options.layouts = Layouts::canonical;
        const Planned canonical(made.work, options);
        const Counters before = count_costs(made.work, canonical.plan);
        const Counters after = count_costs(made.work, plan);
        ++taken.at(plan.remap.has_value());
        if (!plan.remap) {
          EXPECT_EQ(std::pair(after.set_binds, after.descriptor_sets),
                    std::pair(before.set_binds, before.descriptor_sets));
          return;
        }
        EXPECT_TRUE(after.set_binds < before.set_binds ||
                    after.descriptor_sets < before.descriptor_sets ||
                    sets_with_slots(made.work, plan) < sets_with_slots(made.work, canonical.plan));
        ASSERT_EQ(plan.remap->layouts.size(), 1);
        expect_within(plan.remap->layouts[0], options.limits);
        for (std::size_t kernel = 0; kernel < made.work.kernels.size(); ++kernel) {
          const Kernel& own = made.work.kernels[kernel];
          EXPECT_EQ(plan.remap->kernels[kernel].layout,
                    own.renumberable ? made.work.layout_count : own.layout);
        }
      });
  EXPECT_THAT(taken, testing::Each(testing::Gt(20)));
}

TEST(Planner, PutsSlotsOnlyWhereTheDeviceCanRebindThem) {
  int moved = 0;
  for_random_plans(
      Layouts::planned, 150,
      [&](const BindingWork& made, const Options& options, const Plan& plan) {
        const Rebinding rebinding = find_rebinding(made.work, options, plan);
        if (plan.remap && std::ranges::all_of(made.work.kernels, &Kernel::renumberable)) {
          EXPECT_EQ(rebinding.movable, rebindable_slots(made.work, options.rebinds));
        }
        for (std::uint32_t index = 0; index < plan.bindings.sets.size(); ++index) {
          const HalyardSet& set = plan.bindings.sets[index];
          std::set<std::uint32_t> late;
          for (const HalyardPlace& place : made.layout(plan, set.layout).places) {
            if (place.set != set.set || (place.flags & HALYARD_PLACE_LATE) == 0) continue;
            EXPECT_NE(options.rebinds & 1U << place.kind, 0);
            late.insert(place.binding);
          }
          for (const auto& [binding, range] : slice(plan.bindings.descriptors, set.descriptors)) {
            if (!rebinding.movable[range.resource]) continue;
            ++moved;
            EXPECT_TRUE(late.contains(binding));
            EXPECT_TRUE(std::ranges::binary_search(rebinding.sets, index));
          }
        }
      });
  EXPECT_GT(moved, 100);
}

/// Kernels that run in turn, layer after layer. Each has a table that all share, a slot, weights at
/// an offset in one buffer, and a buffer of that layer's.
BindingWork layers(const Options& options, std::uint32_t kernels, std::uint32_t layer_count) {
  BindingWork made(options);
  const std::uint32_t table = made.add_resource();
  const std::uint32_t slot = made.add_resource({.slot = true});
  const std::uint32_t weights = made.add_resource();
  for (std::uint32_t kernel = 0; kernel < kernels; ++kernel) made.add_kernel("ssss");
  for (std::uint64_t step = 0; step < std::uint64_t{kernels} * layer_count; ++step) {
    made.dispatch(
        static_cast<std::uint32_t>(step % kernels),
        {{made.add_resource(), 0, 64}, {weights, 256 * step, 64}, {slot, 0, 64}, {table, 0, 64}});
  }
  return made;
}

std::vector<std::uint32_t> field_of(const Kernel& kernel, std::uint32_t HalyardPlace::* field) {
  std::vector<std::uint32_t> values;
  for (const HalyardPlace& place : kernel.places) values.push_back(place.*field);
  return values;
}

TEST(Planner, PutsTheSlowestChangingInTheLowestSetAndBindsOnceALayer) {
  const Options options = options_for(kAmple, HALYARD_USAGE_STORAGE);
  const BindingWork made = layers(options, 5, 10);
  const Planned planned(made.work, options);
  for (const Kernel& kernel : kernels_of(made.work, planned.plan)) {
    EXPECT_THAT(field_of(kernel, &HalyardPlace::set), ElementsAre(3, 2, 1, 0));
    EXPECT_THAT(field_of(kernel, &HalyardPlace::flags),
                ElementsAre(0, HALYARD_PLACE_DYNAMIC, HALYARD_PLACE_LATE, 0));
    EXPECT_EQ(kernel.places[3].binding, 0) << "kernels share the place of a range that they share";
  }
  const Counters costs = count_costs(made.work, planned.plan);
  EXPECT_EQ(costs.set_binds, 10);
  EXPECT_EQ(costs.descriptor_sets, 3 + 10);
  EXPECT_EQ(costs.descriptor_writes, 1 + 1 + 5 + 50);
}

TEST(Planner, StillNeedsOneLayoutAndFewerWritesAtTheLeastLimits) {
  const Options options = options_for(kLeast);
  BindingWork made(options);
  const std::uint32_t arena = made.add_resource();
  for (const char* bindings : {"ssss", "ss", "s-su"}) made.add_kernel(bindings);
  for (std::uint64_t step = 0; step < 60; ++step) {
    std::vector<HalyardRange> ranges(std::array{4, 2, 3}[step % 3]);
    for (std::uint64_t at = 0; at < ranges.size(); ++at)
      ranges[at] = {arena, 256 * (step + at), 64};
    made.dispatch(static_cast<std::uint32_t>(step % 3), ranges);
  }
  const Counters costs = count_costs(made.work, Planned(made.work, options).plan);
  EXPECT_EQ(costs.pipeline_layouts, 1);
  EXPECT_EQ(costs.descriptor_sets, 1);
  EXPECT_EQ(costs.descriptor_writes, 5);
}

TEST(Planner, GivesScarceDynamicPlacesToTheBindingsThatChangeMost) {
  const Options options = options_for({{16, 4, 128}, 4, 2, 0});
  BindingWork made(options);
  const std::uint32_t arena = made.add_resource();
  const std::uint32_t kernel = made.add_kernel("ssss");
  for (std::uint64_t step = 0; step < 32; ++step) {
    std::vector<HalyardRange> ranges;
    for (const int period : {16, 1, 8, 2}) ranges.push_back({arena, step / period * 256, 64});
    made.dispatch(kernel, ranges);
  }
  const Planned planned(made.work, options);
  EXPECT_THAT(field_of(kernels_of(made.work, planned.plan)[kernel], &HalyardPlace::flags),
              ElementsAre(0, HALYARD_PLACE_DYNAMIC, 0, HALYARD_PLACE_DYNAMIC));
}

TEST(Planner, BindsForManyKernelsAtOnceWhereEachCannotHavePlacesOfItsOwn) {
  const Options options = options_for(kMiddling);
  BindingWork made(options);
  for (int kernel = 0; kernel < 80; ++kernel) {
    made.dispatch(made.add_kernel("ss"),
                  {{made.add_resource(), 0, 4}, {made.add_resource(), 0, 4}});
  }
  EXPECT_EQ(count_costs(made.work, Planned(made.work, options).plan).set_binds, 80 * 2 / 16);
}

TEST(Planner, PadsSoThatSimilarProgramsAgree) {
  const Options options = options_for(kAmple);
  const BindingWork five = layers(options, 5, 3);
  const BindingWork seven = layers(options, 7, 20);
  const Planned first(five.work, options);
  const Planned second(seven.work, options);
  EXPECT_TRUE(same_layout(five.layout(first.plan, 1), seven.layout(second.plan, 1)));
  EXPECT_TRUE(same_places(kernels_of(five.work, first.plan)[4].places,
                          kernels_of(seven.work, second.plan)[4].places));
}

TEST(Ordering, GroupsKernelsAndRangesAndHandsAKernelOnToTheNextLevel) {
  Options options = options_for(kAmple, 0, Layouts::canonical);
  BindingWork made(options);
  const HalyardRange x{made.add_resource(), 0, 4};
  const HalyardRange y{made.add_resource(), 0, 4};
  for (int kernel = 0; kernel < 3; ++kernel) made.add_kernel("s");
  made.dispatch(2, {x});
  for (const auto& [kernel, range] : {std::pair(0, x), {1, x}, {2, y}, {1, y}, {0, y}, {1, x}}) {
    made.dispatch(kernel, {range}, false);
  }
  made.dispatch(0, {y});
  EXPECT_THAT(Planned(made.work, options).plan.origins, ElementsAre(0, 3, 2, 6, 4, 1, 5, 7));
  options.reorder = false;
  EXPECT_THAT(Planned(made.work, options).plan.origins, ElementsAre(0, 1, 2, 3, 4, 5, 6, 7));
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
  std::array<std::uint32_t, 6> code{7, 7, 8, 8, 9, 9};
  const Variant variant{.binding_sites = {{0, 0, 1}, {1, 2, 3}, {2, 4, 5}}};
  EXPECT_EQ(needs_of({entry.bindings}), (LayoutShape{1, 1, 0}));
  renumber(code, variant.binding_sites,
           layout_for({entry.bindings}, {kGenerous}, false).seating.places);
  EXPECT_THAT(code, ElementsAre(0, 16, 8, 8, 0, 0));
}

}  // namespace
}  // namespace halyard::plan
