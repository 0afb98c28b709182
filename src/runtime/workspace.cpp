#include "runtime/workspace.hpp"

#include <algorithm>
#include <bit>

#include "runtime/device.hpp"

namespace halyard::detail {
namespace {

/// Three frames in flight and one being recorded. They are all used in turn from the start, so that
/// none has to be made on the day that the device first falls behind.
constexpr std::size_t kFewestFrames = 4;

}  // namespace

Result<plan::Footprint*> Workspace::begin(std::size_t extents) {
  if (frames_.empty()) frames_.resize(kFewestFrames);
  const auto idle = device_.timeline.poll({queue_, frames_[oldest_].until});
  HALYARD_TRY(idle);
  if (!*idle) frames_.insert(frames_.begin() + static_cast<std::ptrdiff_t>(oldest_), Frame());

  most_extents_ = std::max(most_extents_, std::bit_ceil(extents));
  plan::Footprint& footprint = *frames_[oldest_].footprint;
  footprint.clear();
  if (extents > 2) footprint.reserve(most_extents_);  // The frames of plain transfers stay small.
  return &footprint;
}

Result<HalyardPoint> Workspace::run(const HalyardPlan& lent) {
  Frame& frame = frames_[oldest_];
  if (!frame.recording) {
    auto recording = device_.create_recording(queue_);
    HALYARD_TRY(recording);
    frame.recording = std::move(*recording);
  }
  Counters counted;
  HALYARD_TRY(device_.record(frame.recording.get(), lent, counted));
  auto point = device_.timeline.submit(queue_, frame.recording.get(), {frame.footprint});
  HALYARD_TRY(point);
  frame.until = point->value;
  oldest_ = (oldest_ + 1) % frames_.size();
  return point;
}

Result<WorkspacePool::Lease> WorkspacePool::take(Queue queue) {
  const auto backend_queue = device_.backend_queue(queue);
  HALYARD_TRY(backend_queue);
  std::vector<Workspace*>& idle = idle_[*backend_queue];

  const std::scoped_lock lock(mutex_);
  if (idle.empty()) {
    idle.reserve(all_.size() + 1);  // Returning one must not allocate.
    all_.push_back(std::make_unique<Workspace>(device_, *backend_queue));
    idle.push_back(all_.back().get());
  }
  Workspace* workspace = idle.back();
  idle.pop_back();
  return Lease(workspace, Return{this});
}

void WorkspacePool::Return::operator()(Workspace* workspace) const {
  const std::scoped_lock lock(pool->mutex_);
  pool->idle_[workspace->queue()].push_back(workspace);
}

}  // namespace halyard::detail
