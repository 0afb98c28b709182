#include "plan/draw_changes.hpp"

#include <algorithm>

#include "plan/state_sharing.hpp"

namespace halyard::plan {
namespace {

std::uint32_t settings_changes(const HalyardDrawSettings* from, const HalyardDrawSettings& to) {
  if (from == &to) return 0;
  const bool first = from == nullptr;
  std::uint32_t changes = 0;
  if (first || !std::ranges::equal(from->viewport, to.viewport)) {
    changes |= HALYARD_CHANGES_VIEWPORT;
  }
  if (first || !std::ranges::equal(from->scissor, to.scissor)) changes |= HALYARD_CHANGES_SCISSOR;
  if (first || from->stencil_reference != to.stencil_reference) {
    changes |= HALYARD_CHANGES_STENCIL_REFERENCE;
  }
  if (first || !std::ranges::equal(from->blend_constant, to.blend_constant)) {
    changes |= HALYARD_CHANGES_BLEND_CONSTANT;
  }
  return changes;
}

/// What the draws of a pass so far have left set.
struct LeftSet {
  StateTracker state;
  const HalyardDrawSettings* settings = nullptr;
  HalyardSpan vertices{};
  HalyardRange indices{.resource = kNone};
  std::uint32_t index_size = 0;
};

}  // namespace

void mark_draw_changes(const Work& work, Plan& plan) {
  Graphics& graphics = plan.graphics;
  LeftSet left;
  for (HalyardCommand& command : plan.commands) {
    if (command.kind == HALYARD_COMMAND_BEGIN_PASS) left = {};
    if (!is_draw(command.kind)) continue;
    HalyardDraw& draw = graphics.draws[command.detail];
    draw.state_changes =
        left.state.changes_for(*graphics.states[draw.state], work.kernels[command.kernel].dynamic);
    command.changes |= settings_changes(left.settings, graphics.settings[draw.settings]);
    left.settings = &graphics.settings[draw.settings];

    // A draw with fewer buffers is content with the first of those that are there.
    const HalyardSpan start{left.vertices.first,
                            std::min(left.vertices.count, draw.vertices.count)};
    if (!std::ranges::equal(slice(plan.ranges, draw.vertices), slice(plan.ranges, start),
                            same_range)) {
      command.changes |= HALYARD_CHANGES_VERTICES;
      left.vertices = draw.vertices;
    }
    if (draw.indices != kNone && (!same_range(plan.ranges[draw.indices], left.indices) ||
                                  draw.index_size != left.index_size)) {
      command.changes |= HALYARD_CHANGES_INDICES;
      left.indices = plan.ranges[draw.indices];
      left.index_size = draw.index_size;
    }
  }
}

}  // namespace halyard::plan
