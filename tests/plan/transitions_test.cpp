#include <gtest/gtest.h>

#include <map>
#include <random>

#include "plan/random_work.hpp"

namespace halyard::plan {
namespace {

/// Passes, dispatches and copies on runs of subresources of a few textures, half of them transient.
Work random_texture_work(unsigned seed) {
  std::mt19937 random(seed);
  const auto below = [&](std::uint32_t bound) {
    return static_cast<std::uint32_t>(random() % bound);
  };
  Work work;
  for (std::uint32_t index = 0, total = 1 + below(6); index < total; ++index) {
    work.resources.push_back({.transient = index % 2 == 1, .texture = index});
    work.graphics.textures.push_back(
        {.resource = index,
         .shape = {.size = {8, 8, 1 + (2 * below(2))}, .mips = 1 + (2 * below(2))},
         .is_new = index == 2});
  }
  constexpr std::array<std::pair<std::uint8_t, Access>, 6> kWays{
      {{HALYARD_USAGE_SAMPLED, Access::read},
       {HALYARD_USAGE_STORAGE, Access::write},
       {HALYARD_USAGE_PASS, Access::write},
       {HALYARD_USAGE_PASS, Access::read_write},
       {HALYARD_USAGE_TRANSFER, Access::read_write},
       {HALYARD_USAGE_TRANSFER, Access::write}}};
  for (std::uint32_t left = below(30); left > 0; --left) {
    const std::uint32_t resource = below(count(work.resources));
    const std::uint32_t size = subresources_of(work.graphics.textures[resource].shape);
    const std::uint32_t begin = below(size);
    const auto [usage, access] = kWays[below(kWays.size())];
    const bool pass =
        usage == HALYARD_USAGE_PASS || (usage == HALYARD_USAGE_SAMPLED && below(2) == 0);
    work.commands.push_back(
        {.kind = pass ? HALYARD_COMMAND_BEGIN_PASS : HALYARD_COMMAND_COPY_TEXTURE,
         .uses = {count(work.uses), 1},
         .touches_everything = below(8) == 0,
         .followers = pass ? 1U : 0U});
    work.uses.push_back({resource, usage, access, begin, begin + 1 + below(size - begin)});
    if (pass) work.commands.push_back({.kind = HALYARD_COMMAND_END_PASS});
  }
  return work;
}

/// Follows each subresource's layout and contents through a plan, as a driver would.
class Subresources {
 public:
  Subresources(const Work& work, const Plan& plan) : work_(work), plan_(plan) {
    for (const Texture& texture : work.graphics.textures) {
      const bool fresh = texture.is_new || work.resources[texture.resource].transient;
      for (std::uint32_t index = 0; index < subresources_of(texture.shape); ++index) {
        all_[{texture.resource, index}] =
            fresh ? Held{HALYARD_TEXTURE_NEW} : Held{HALYARD_TEXTURE_RESTING, texture.resource};
      }
    }
  }

  void apply(HalyardSpan transitions) {
    for (const HalyardTransition& it : slice(plan_.transitions, transitions)) {
      EXPECT_NE(it.from, it.to);
      EXPECT_TRUE(it.from != HALYARD_TEXTURE_NEW || it.discard);
      const std::uint32_t layers = layers_of(work_.graphics.textures[it.resource].shape);
      ASSERT_LE(it.part.first_layer + it.part.layers, layers);
      for (std::uint32_t at = 0; at < it.part.mips * it.part.layers; ++at) {
        Held& held = all_.at({it.resource, ((it.part.first_mip + (at / it.part.layers)) * layers) +
                                               it.part.first_layer + (at % it.part.layers)});
        EXPECT_EQ(std::exchange(held.state, it.to), it.from);
        if (it.discard != 0) held.contents = kNone;
      }
    }
  }

  void use(const Use& use, std::uint32_t state) {
    for (std::uint64_t index = use.begin; index < use.end; ++index) {
      Held& held = all_.at({plan_.texture_homes[use.resource], index});
      EXPECT_EQ(held.state, state);
      const bool overwrites = use.usage == HALYARD_USAGE_PASS && use.access == Access::write;
      bool& defined =
          defined_.try_emplace({use.resource, index}, starts_defined(use.resource)).first->second;
      EXPECT_TRUE(!defined || overwrites || held.contents == use.resource) << "contents were lost";
      if (writes(use.access)) held.contents = use.resource;
      defined |= writes(use.access);
    }
  }

  void expect_resting() const {
    for (const auto& [where, held] : all_) {
      if (work_.resources[where.first].transient) continue;
      EXPECT_EQ(held.state, HALYARD_TEXTURE_RESTING);
      EXPECT_TRUE(!starts_defined(where.first) || held.contents == where.first);
    }
  }

 private:
  struct Held {
    std::uint32_t state = 0;
    std::uint32_t contents = kNone;  ///< Whose they are.
  };
  using Where = std::pair<std::uint32_t, std::uint64_t>;

  bool starts_defined(std::uint32_t resource) const {
    return !work_.resources[resource].transient && !work_.graphics.textures[resource].is_new;
  }

  const Work& work_;
  const Plan& plan_;
  std::map<Where, Held> all_;
  std::map<Where, bool> defined_;
};

std::uint32_t layout_needed(const Use& use) {
  switch (use.usage) {
    case HALYARD_USAGE_PASS: return HALYARD_TEXTURE_TARGET;
    case HALYARD_USAGE_TRANSFER:
      return use.access == Access::write ? HALYARD_TEXTURE_COPY_TO : HALYARD_TEXTURE_COPY_FROM;
    default: return HALYARD_TEXTURE_SHADER;
  }
}

TEST(Transitions, GiveEachUseItsLayoutAndItsContentsAndEndAtRest) {
  std::uint32_t shared = 0;
  for (unsigned seed = 0; seed < 400 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    const Work work = random_texture_work(seed);
    const Plan plan = Planned(work, {.heaps = kOptions.heaps}).plan;
    Subresources textures(work, plan);
    for (const HalyardLevel& level : plan.levels) {
      textures.apply(level.transitions);
      for (const std::uint32_t origin : slice(plan.origins, level.commands)) {
        for (const Use& use : slice(work.uses, work.commands[origin].uses)) {
          textures.use(use, layout_needed(use));
          shared += plan.texture_homes[use.resource] != use.resource ? 1 : 0;
        }
      }
    }
    textures.apply(plan.last_transitions);
    textures.expect_resting();
  }
  EXPECT_GT(shared, 0U) << "no transient ever took over another's texture";
}

TEST(Passes, KeepTheirPlaceAfterAllThatTheyHaveAHazardWith) {
  for (unsigned seed = 0; seed < 200 && !HasFailure(); ++seed) {
    const Work work = random_texture_work(seed);
    const Planned planned(work, {.heaps = kOptions.heaps});
    ASSERT_EQ(planned.plan.commands.size(), work.commands.size()) << seed;
    for (std::uint32_t later = 0; later < work.commands.size(); ++later) {
      for (std::uint32_t earlier = 0; earlier < later; ++earlier) {
        const Command& a = work.commands[earlier];
        const Command& b = work.commands[later];
        if (follows_pass(a.kind) || follows_pass(b.kind) || !hazard(work, a, b)) continue;
        EXPECT_LT(planned.level(earlier), planned.level(later)) << seed;
      }
    }
  }
}

TEST(Passes, EndRightAfterTheyBeginWhateverElseIsInTheirLevel) {
  for (unsigned seed = 0; seed < 100; ++seed) {
    const Work work = random_texture_work(seed);
    const Planned planned(work, {.heaps = kOptions.heaps});
    for (std::uint32_t index = 0; index < work.commands.size(); ++index) {
      if (work.commands[index].kind != HALYARD_COMMAND_END_PASS) continue;
      EXPECT_EQ(planned.position(index), planned.position(index - 1) + 1) << seed;
      EXPECT_EQ(planned.level(index), planned.level(index - 1)) << seed;
    }
  }
}

}  // namespace
}  // namespace halyard::plan
