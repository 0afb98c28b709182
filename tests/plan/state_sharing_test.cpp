#include "plan/state_sharing.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <functional>
#include <utility>

#include "halyard/bytes.hpp"
#include "halyard/capability.hpp"
#include "halyard/render_state.hpp"
#include "plan/normal_state.hpp"

namespace halyard::plan {
namespace {

using State = HalyardRenderState;

constexpr auto raw(auto value) { return std::to_underlying(value); }

/// A change to one piece of state, and the capability that is meant to make it free.
struct Change {
  std::string_view capability;
  std::uint32_t bit;
  void (*apply)(State&);
};

const std::array<Change, 20> kChanges{{
    {"dynamic-cull-mode", HALYARD_STATE_CULL_MODE, [](State& s) { ++s.cull_mode; }},
    {"dynamic-front-face", HALYARD_STATE_FRONT_FACE, [](State& s) { ++s.front_face; }},
    {"dynamic-topology", HALYARD_STATE_TOPOLOGY, [](State& s) { ++s.topology; }},
    {"dynamic-primitive-restart", HALYARD_STATE_PRIMITIVE_RESTART,
     [](State& s) { ++s.primitive_restart; }},
    {"dynamic-polygon-mode", HALYARD_STATE_POLYGON_MODE, [](State& s) { ++s.polygon_mode; }},
    {"dynamic-depth-clamp", HALYARD_STATE_DEPTH_CLAMP, [](State& s) { ++s.depth_clamp; }},
    {"dynamic-alpha-to-coverage", HALYARD_STATE_ALPHA_TO_COVERAGE,
     [](State& s) { ++s.alpha_to_coverage; }},
    {"dynamic-depth-test", HALYARD_STATE_DEPTH_TEST, [](State& s) { ++s.depth_test; }},
    {"dynamic-depth-write", HALYARD_STATE_DEPTH_WRITE, [](State& s) { ++s.depth_write; }},
    {"dynamic-depth-compare", HALYARD_STATE_DEPTH_COMPARE, [](State& s) { ++s.depth_compare; }},
    {"dynamic-depth-bias-enable", HALYARD_STATE_DEPTH_BIAS_ENABLE,
     [](State& s) { ++s.depth_bias_enable; }},
    {"dynamic-stencil-test", HALYARD_STATE_STENCIL_TEST, [](State& s) { ++s.stencil_test; }},
    {"dynamic-blend-enable", HALYARD_STATE_BLEND_ENABLE, [](State& s) { ++s.blend_enable; }},
    {"dynamic-depth-bias", HALYARD_STATE_DEPTH_BIAS, [](State& s) { ++s.depth_bias[2]; }},
    {"dynamic-sample-mask", HALYARD_STATE_SAMPLE_MASK, [](State& s) { ++s.sample_mask; }},
    {"dynamic-stencil-ops", HALYARD_STATE_STENCIL_OPS, [](State& s) { ++s.stencil_ops[1].pass; }},
    {"dynamic-stencil-masks", HALYARD_STATE_STENCIL_MASKS, [](State& s) { ++s.stencil_masks[1]; }},
    {"dynamic-blend-equation", HALYARD_STATE_BLEND_EQUATION,
     [](State& s) { ++s.blend_equations[7].alpha.op; }},
    {"dynamic-write-mask", HALYARD_STATE_WRITE_MASK, [](State& s) { ++s.write_masks[7]; }},
    {"dynamic-vertex-input", HALYARD_STATE_VERTEX_INPUT,
     [](State& s) { ++s.vertex_input.attributes[31].offset; }},
}};

State changed(State state, const std::function<void(State&)>& change) {
  change(state);
  return state;
}

bool same_bytes(const auto& a, const auto& b) {
  return std::ranges::equal(bytes_of(a), bytes_of(b));
}

bool share(const std::vector<std::string>& capabilities, const State& a, const State& b) {
  const StateSharing sharing({.capabilities = capabilities});
  return same_bytes(sharing.key_of(a, false, false), sharing.key_of(b, false, false));
}

TEST(StateSharing, EachCapabilityTakesExactlyItsOwnPieceOutOfTheKey) {
  for (const Change& had : kChanges) {
    const std::vector capabilities{std::string(had.capability)};
    EXPECT_EQ(StateSharing({.capabilities = capabilities}).key_of({}, false, false).dynamic,
              had.bit);
    for (const Change& made : kChanges) {
      EXPECT_EQ(share(capabilities, {}, changed({}, made.apply)), &had == &made)
          << had.capability << " and a change of " << made.capability;
    }
  }
}

TEST(StateSharing, ATopologyChangesWithinItsClassUnlessTheDeviceTakesAny) {
  const auto with = [](Topology topology) { return State{.topology = raw(topology)}; };
  const std::vector<std::string> within{"dynamic-topology"};
  EXPECT_TRUE(share(within, with(Topology::line_list), with(Topology::line_strip)));
  EXPECT_FALSE(share(within, with(Topology::line_list), with(Topology::triangle_list)));
  EXPECT_FALSE(share(within, with(Topology::line_list), with(Topology::point_list)));
  EXPECT_TRUE(share({"dynamic-topology", "dynamic-any-topology"}, with(Topology::point_list),
                    with(Topology::triangle_strip)));
}

TEST(StateSharing, ABakedPipelineHasNothingDynamicAndAMeshPipelineNoVertexState) {
  const auto& all = capability::dynamic_state;
  const StateSharing sharing({.capabilities = {all.begin(), all.end()}});
  EXPECT_EQ(std::popcount(sharing.key_of({}, false, false).dynamic), std::ssize(kChanges));
  EXPECT_EQ(sharing.key_of({}, false, true).dynamic, 0U);
  EXPECT_EQ(sharing.key_of({}, false, false).dynamic ^ sharing.key_of({}, true, false).dynamic,
            HALYARD_STATE_TOPOLOGY | HALYARD_STATE_PRIMITIVE_RESTART | HALYARD_STATE_VERTEX_INPUT);
}

TEST(StateTracker, SetsOnlyWhatChangedOrWhatAPipelineInBetweenBakedIn) {
  constexpr std::uint32_t kEvery = (1U << kChanges.size()) - 1;
  const State plain{.depth_test = 1, .depth_bias_enable = 1, .stencil_test = 1, .blend_enable = 1};
  for (const Change& change : kChanges) {
    const State other = changed(plain, change.apply);
    StateTracker tracker;
    EXPECT_EQ(tracker.changes_for(plain, kEvery), kEvery);
    EXPECT_EQ(tracker.changes_for(plain, kEvery), 0U);
    EXPECT_EQ(tracker.changes_for(other, kEvery), change.bit);
    EXPECT_EQ(tracker.changes_for(other, kEvery & ~change.bit), 0U);
    EXPECT_EQ(tracker.changes_for(other, kEvery), change.bit);
  }
}

TEST(StateTracker, PutsOffAPieceThatIsSwitchedOffUnlessItWasNeverSet) {
  constexpr std::uint32_t kBoth = HALYARD_STATE_BLEND_ENABLE | HALYARD_STATE_BLEND_EQUATION;
  const State opaque{};
  const State blended{.blend_enable = 1};
  const State added = changed(blended, [](State& s) { ++s.blend_equations[0].color.dst; });
  StateTracker tracker;
  EXPECT_EQ(tracker.changes_for(opaque, kBoth), kBoth);
  EXPECT_EQ(tracker.changes_for(added, kBoth), kBoth);
  EXPECT_EQ(tracker.changes_for(opaque, kBoth), std::uint32_t{HALYARD_STATE_BLEND_ENABLE});
  EXPECT_EQ(tracker.changes_for(opaque, kBoth), 0U);
  EXPECT_EQ(tracker.changes_for(blended, kBoth), kBoth)
      << "the driver still has the other equation";
}

TEST(NormalState, DropsWhatCannotAffectAPixelAndKeepsWhatCan) {
  constexpr HalyardBlend kOver{raw(BlendFactor::one), raw(BlendFactor::one_minus_src_alpha)};
  constexpr HalyardStencilFace kCount{.compare = raw(Compare::always),
                                      .pass = raw(StencilOp::increment_wrap)};
  const State base{.color_formats = {raw(Format::rgba8unorm)},
                   .color_count = 1,
                   .depth_stencil_format = raw(Format::depth32float_stencil8),
                   .samples = 1,
                   .depth_compare = raw(Compare::less),
                   .sample_mask = 1,
                   .stencil_ops = {kCount, kCount},
                   .stencil_masks = {0xFF, 0xFF},
                   .blend_equations = {{kOver, kOver}},
                   .write_masks = {raw(WriteMask::all)}};
  struct Case {
    const char* what;
    void (*given)(State&);  ///< What makes the change pointless.
    void (*change)(State&);
  };
  const std::initializer_list<Case> cases{
      {"blending with nothing written", [](State& s) { s.write_masks[0] = 0; },
       [](State& s) { ++s.blend_equations[0].color.src; }},
      {"blending alpha that the format lacks",
       [](State& s) { s.color_formats[0] = raw(Format::r8unorm); },
       [](State& s) { ++s.blend_equations[0].alpha.src; }},
      {"the factors of max", [](State& s) { s.blend_equations[0].color.op = raw(BlendOp::max); },
       [](State& s) { ++s.blend_equations[0].color.dst; }},
      {"culling lines", [](State& s) { s.topology = raw(Topology::line_list); },
       [](State& s) { ++s.cull_mode; }},
      {"the stencil of a culled face", [](State& s) { s.cull_mode = raw(Cull::back); },
       [](State& s) { ++s.stencil_ops[1].pass; }},
      {"stencil writes under a mask of zero", [](State& s) { s.stencil_masks[1] = 0; },
       [](State& s) { ++s.stencil_ops[0].pass; }},
      {"writing depth that never passes", [](State& s) { s.depth_compare = raw(Compare::never); },
       [](State& s) { s.depth_write = 1; }},
      {"biasing no depth", [](State& s) { s.depth_stencil_format = raw(Format::stencil8); },
       [](State& s) { s.depth_bias[0] = 2; }}};

  const auto matters = [](State state, void (*change)(State&)) {
    State other = changed(state, change);
    normalise(state, false, true);
    normalise(other, false, true);
    return !same_bytes(state, other);
  };
  for (const auto& [what, given, change] : cases) {
    EXPECT_TRUE(matters(base, change)) << what;
    EXPECT_FALSE(matters(changed(base, given), change)) << what;
  }
}

}  // namespace
}  // namespace halyard::plan
