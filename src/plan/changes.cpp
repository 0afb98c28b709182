#include "plan/changes.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "plan/state_sharing.hpp"

namespace halyard::plan {
namespace {

/// Bit for bit, which for a zero's sign only sets a value again.
template <class T>
bool differ(const T& a, const T& b) {
  return std::memcmp(&a, &b, sizeof(T)) != 0;  // NOLINT(bugprone-suspicious-memory-comparison)
}

std::uint32_t settings_changes(const HalyardDrawSettings* from, const HalyardDrawSettings& to) {
  if (from == &to) return 0;
  const bool first = from == nullptr;
  std::uint32_t changes = 0;
  if (first || differ(from->viewport, to.viewport)) changes |= HALYARD_CHANGES_VIEWPORT;
  if (first || differ(from->scissor, to.scissor)) changes |= HALYARD_CHANGES_SCISSOR;
  if (first || from->stencil_reference != to.stencil_reference) {
    changes |= HALYARD_CHANGES_STENCIL_REFERENCE;
  }
  if (first || differ(from->blend_constant, to.blend_constant)) {
    changes |= HALYARD_CHANGES_BLEND_CONSTANT;
  }
  return changes;
}

/// What the commands so far have left set. Each call returns HALYARD_CHANGES_*.
class LeftSet {
 public:
  std::uint32_t bind(const Kernel& kernel, HalyardSpan push, const Plan& plan) {
    std::uint32_t changes = 0;
    if (&kernel != kernel_) {
      if (kernel_ != nullptr && kernel_->layout != kernel.layout) push_ = {};
      changes |= HALYARD_CHANGES_KERNEL;
      kernel_ = &kernel;
    }
    if (push.count > 0 &&
        !std::ranges::equal(slice(plan.push, push), slice(plan.push, start_of(push_, push)))) {
      changes |= HALYARD_CHANGES_PUSH;
      push_ = push;
    }
    return changes;
  }

  void forget_push() { push_ = {}; }

  /// With the kernel that was bound last. Also fills in the draw's `state_changes`.
  std::uint32_t draw(HalyardDraw& draw, const Plan& plan) {
    draw.state_changes = state_.changes_for(*plan.graphics.states[draw.state], kernel_->dynamic);
    const HalyardDrawSettings& settings = plan.graphics.settings[draw.settings];
    std::uint32_t changes = settings_changes(std::exchange(settings_, &settings), settings);
    const bool same_span =
        draw.vertices.first == vertices_.first && draw.vertices.count == vertices_.count;
    if (!same_span &&
        !std::ranges::equal(slice(plan.ranges, draw.vertices),
                            slice(plan.ranges, start_of(vertices_, draw.vertices)),
                            [](const auto& a, const auto& b) { return same_range(a, b); })) {
      changes |= HALYARD_CHANGES_VERTICES;
      vertices_ = draw.vertices;
    } else if (draw.vertices.count == vertices_.count) {
      vertices_ = draw.vertices;  // The next draw is likelier to name these.
    }
    if (draw.indices != kNone &&
        (!same_range(plan.ranges[draw.indices], indices_) || draw.index_size != index_size_)) {
      changes |= HALYARD_CHANGES_INDICES;
      indices_ = plan.ranges[draw.indices];
      index_size_ = draw.index_size;
    }
    return changes;
  }

 private:
  /// A command that takes fewer bytes or buffers is content with the first of those that are there.
  static HalyardSpan start_of(HalyardSpan there, HalyardSpan wanted) {
    return {there.first, std::min(there.count, wanted.count)};
  }

  const Kernel* kernel_ = nullptr;
  HalyardSpan push_{};
  StateTracker state_;
  const HalyardDrawSettings* settings_ = nullptr;
  HalyardSpan vertices_{};
  HalyardRange indices_{.resource = kNone};
  std::uint32_t index_size_ = 0;
};

}  // namespace

void mark_changes(const Work& work, Plan& plan) {
  const std::span<const Kernel> kernels = kernels_of(work, plan);
  LeftSet left;
  for (HalyardCommand& command : plan.commands) {
    if (command.changes == HALYARD_CHANGES_ALL || unbinds(command.kind)) left = {};
    if (command.kernel == kNone) continue;
    // Bytes that are equal now may not be once a submission has supplied its own.
    if (!work.late_push.empty()) left.forget_push();
    command.changes |= left.bind(kernels[command.kernel], command.push, plan);
    if (is_draw(command.kind))
      command.changes |= left.draw(plan.graphics.draws[command.detail], plan);
  }
}

}  // namespace halyard::plan
