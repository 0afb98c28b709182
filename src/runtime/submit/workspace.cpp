#include "runtime/submit/workspace.hpp"

#include <algorithm>
#include <bit>

#include "runtime/device/device.hpp"

namespace halyard::detail {
namespace {

/// Three frames in flight and one being recorded. These are used in turn from the start, so that
/// none has to be made on the day that the device first falls behind. Any more serve only in
/// bursts, and so do not all grow to the size of the largest graph.
constexpr std::size_t kRegularFrames = 4;

}  // namespace

Result<plan::Footprint*> Workspace::begin(std::size_t extents) {
  if (frames_.empty()) frames_.resize(kRegularFrames);
  current_ = submissions_ % kRegularFrames;
  const auto idle = device_.queues.poll({queue_, frames_[current_].until});
  HALYARD_TRY(idle);
  if (!*idle) {
    const auto spare = std::ranges::find_if(frames_, [&](const Frame& frame) {
      return device_.queues.known_finished({queue_, frame.until});
    });
    current_ = static_cast<std::size_t>(spare - frames_.begin());
    if (spare == frames_.end()) frames_.emplace_back();
  }

  plan::Footprint& footprint = *frames_[current_].footprint;
  footprint.clear();
  footprint.reserve(std::bit_ceil(extents));
  return &footprint;
}

Result<HalyardPoint> Workspace::run(const HalyardPlan& lent, const Timing& timing) {
  Frame& frame = frames_[current_];
  if (const auto reader = frame.reader.lock()) HALYARD_TRY(reader->harvest());
  frame.reader = timing.profiler;
  if (!frame.recording) {
    auto recording = device_.create_recording(queue_);
    HALYARD_TRY(recording);
    frame.recording = std::move(*recording);
  }
  Counters counted;
  HALYARD_TRY(device_.record(frame.recording.get(), lent, counted));
  auto point = submit_recording(device_, queue_, frame.recording, {frame.footprint}, timing);
  HALYARD_TRY(point);
  frame.until = point->value;
  ++submissions_;
  return point;
}

Result<HalyardPoint> Workspace::run_once(const GraphState& graph, const List<SlotBinding>& slots,
                                         std::shared_ptr<ProfilerState> profiler) {
  const auto work = zeroed_.of(graph);
  HALYARD_TRY(work);
  const PlanSource source{graph, **work, std::move(profiler)};
  return within_set_limits(device_.planning_with(Layouts::canonical, 1), [&](const auto& options) {
    return attempt_once(source, slots, options);
  });
}

Result<HalyardPoint> Workspace::attempt_once(const PlanSource& source,
                                             const List<SlotBinding>& slots,
                                             const plan::Options& options) {
  const GraphState& graph = source.graph;
  HALYARD_TRY(slots_.bind(graph.id, graph.locals, graph.work.graphics.textures, slots, device_));
  if (graph.work.commands.empty()) return device_.queues.last_submitted(queue_);

  const auto begun = begin(graph.work.uses.size());
  HALYARD_TRY(begun);
  plan::Footprint& footprint = **begun;
  graph.add_fixed_memory_to(footprint);
  HALYARD_TRY(slots_.check_apart(graph.locals, footprint));
  slots_.add_to(graph.locals, footprint);
  HALYARD_TRY(device_.queues.check_unclaimed(footprint));

  Counters counted;
  const auto prepared = prepare(source, options, scratch_, counted);
  HALYARD_TRY(prepared);
  auto point = run(LentPlan(plan_, tables_, false).get(), prepared->timing);
  if (point && !graph.data.empty()) ring.hold_until(*point);
  return point;
}

Result<> Workspace::provide_buffers(const GraphState& graph) {
  slots_.add_to(graph.locals, tables_);
  if (!graph.data.empty()) {
    const auto staged = ring.stage(graph.data);
    HALYARD_TRY(staged);
    tables_.resources[graph.data_resource] = *staged;
  }
  return heaps_.provide(plan_.heap_sizes, tables_.resources);
}

bool Workspace::release_transients() {
  const bool had_heaps = heaps_.release();
  return textures_.release() || had_heaps;
}

Result<WorkspacePool::Lease> WorkspacePool::take(Queue queue) {
  const auto backend_queue = pipelines_.device.backend_queue(queue);
  HALYARD_TRY(backend_queue);
  std::vector<Workspace*>& idle = idle_[*backend_queue];

  const std::scoped_lock lock(mutex_);
  if (idle.empty()) {
    idle.reserve(all_.size() + 1);  // Returning one must not allocate.
    all_.push_back(std::make_unique<Workspace>(pipelines_, *backend_queue));
    idle.push_back(all_.back().get());
  }
  Workspace* workspace = idle.back();
  idle.pop_back();
  return Lease(workspace, Return{this});
}

bool WorkspacePool::release_idle_transients() {
  const std::scoped_lock lock(mutex_);
  bool released = false;
  for (const auto& of_queue : idle_) {
    for (Workspace* workspace : of_queue) released |= workspace->release_transients();
  }
  return released;
}

void WorkspacePool::Return::operator()(Workspace* workspace) const {
  const std::scoped_lock lock(pool->mutex_);
  pool->idle_[workspace->queue()].push_back(workspace);
}

}  // namespace halyard::detail
