#include "runtime/submit/workspace.hpp"

#include <algorithm>
#include <bit>
#include <iterator>

#include "runtime/device/device.hpp"
#include "runtime/rules/limit_rules.hpp"

namespace halyard::detail {
namespace {

/// Three frames in flight and one being recorded. These are used in turn from the start, so that
/// none has to be made on the day that the device first falls behind. Any more serve only in
/// bursts, and so do not all grow to the size of the largest graph.
constexpr std::size_t kRegularFrames = 4;

}  // namespace

Failure about_graph(std::size_t index, std::size_t count, const Error& error) {
  return count == 1 ? copy_of(error) : fail({"graph ", index}, error);
}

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

  recorded_.clear();
  plan::Footprint& footprint = *frames_[current_].footprint;
  footprint.clear();
  footprint.reserve(std::bit_ceil(extents));
  return &footprint;
}

Result<HalyardPoint> Workspace::run(const HalyardPlan& lent, const Timing& timing) {
  HALYARD_TRY(record(lent, timing.profiler));
  return submit({&timing, 1});
}

Result<> Workspace::record(const HalyardPlan& lent,
                           const std::shared_ptr<ProfilerState>& profiler) {
  Frame& frame = frames_[current_];
  if (const auto reader = frame.reader.lock()) HALYARD_TRY(reader->harvest());
  frame.reader = profiler;
  if (frame.recordings.size() == recorded_.size()) {
    auto recording = device_.create_recording(queue_);
    HALYARD_TRY(recording);
    frame.recordings.emplace_back(std::move(*recording));
  }
  HalyardRecording* recording = frame.recordings[recorded_.size()].get();
  Counters counted;
  HALYARD_TRY(device_.record(recording, lent, counted));
  recorded_.push_back(recording);
  return {};
}

Result<HalyardPoint> Workspace::submit(std::span<const Timing> timings) {
  Frame& frame = frames_[current_];
  const auto& profiler = timings.front().profiler;
  auto point = profiler
                   ? profiler->submit(queue_, std::span(frame.recordings).first(timings.size()),
                                      timings, {frame.footprint})
                   : device_.queues.submit(queue_, recorded_, {frame.footprint});
  HALYARD_TRY(point);
  frame.until = point->value;
  ++submissions_;
  return point;
}

Result<HalyardPoint> Workspace::run_once(std::span<const GraphRun> runs,
                                         const std::shared_ptr<ProfilerState>& profiler) {
  const auto aligned = [&](std::uint64_t offset) {
    return plan::align_up(offset, device_.planning.heaps.alignment);
  };
  std::size_t uses = 0;
  std::uint64_t data_size = 0;
  for (const auto& [graph, slots] : runs) {
    uses += graph->work.uses.size();
    if (!graph->work.commands.empty() && !graph->data.empty()) {
      data_size = aligned(data_size) + graph->data.size();
    }
  }
  HALYARD_TRY(check_limit("the size of the graphs' data", data_size, "max_buffer_size",
                          device_.info.limits.max_buffer_size));

  const auto footprint = begin(uses);
  HALYARD_TRY(footprint);
  const std::unique_ptr<Unsubmitted, Forget> forget(&unsubmitted_);
  if (slots_.size() < runs.size()) slots_.resize(runs.size());
  if (unsubmitted_.tables.size() < runs.size()) unsubmitted_.tables.resize(runs.size());
  for (std::size_t index = 0; index < runs.size(); ++index) {
    const Result<> admitted = admit(runs[index], index, **footprint);
    if (!admitted) return about_graph(index, runs.size(), admitted.error());
  }
  HALYARD_TRY(device_.queues.check_unclaimed(**footprint));
  if (data_size > 0) HALYARD_TRY(ring.reserve(data_size));

  data_offset_ = 0;
  for (graph_index_ = 0; graph_index_ < runs.size(); ++graph_index_) {
    const GraphState& graph = *runs[graph_index_].graph;
    if (graph.work.commands.empty()) continue;
    const Result<> recorded = record_graph(graph, profiler);
    if (!recorded) return about_graph(graph_index_, runs.size(), recorded.error());
    data_offset_ = aligned(data_offset_ + graph.data.size());
  }
  if (recorded_.empty()) return device_.queues.last_submitted(queue_);
  auto point = submit(unsubmitted_.timings);
  if (point && data_size > 0) ring.hold_until(*point);
  return point;
}

Result<> Workspace::admit(const GraphRun& run, std::size_t index, plan::Footprint& footprint) {
  const GraphState& graph = *run.graph;
  BoundSlots& slots = slots_[index];
  HALYARD_TRY(
      slots.bind(graph.id, graph.locals, graph.work.graphics.textures, *run.slots, device_));
  if (graph.work.commands.empty()) return {};
  BoundTables& tables = unsubmitted_.tables[index];
  HALYARD_TRY(tables.bind(graph.tables_used));
  tables.add_to(footprint);
  graph.add_fixed_memory_to(footprint);
  if (run.slots->empty()) return {};
  // A slot may well overlap what an earlier graph uses.
  if (index > 0) {
    graph_footprint_.clear();
    tables.add_to(graph_footprint_);
    graph.add_fixed_memory_to(graph_footprint_);
  }
  HALYARD_TRY(slots.check_apart(graph.locals, index > 0 ? graph_footprint_ : footprint));
  slots.add_to(graph.locals, footprint);
  return {};
}

Result<> Workspace::record_graph(const GraphState& graph,
                                 const std::shared_ptr<ProfilerState>& profiler) {
  const auto zeroed = zeroed_.of(graph);
  HALYARD_TRY(zeroed);
  const auto work = unsubmitted_.tables[graph_index_].add_uses(graph, **zeroed, with_tables_);
  HALYARD_TRY(work);
  const auto attempt = [&](const plan::Options& options) -> Result<> {
    Counters counted;
    auto prepared = prepare({graph, **work, profiler}, options, scratch_, counted);
    HALYARD_TRY(prepared);
    if (recorded_.empty()) textures_.age();
    HALYARD_TRY(record(LentPlan(plan_, tables_, false, threads_.for_backend()).get(), profiler));
    unsubmitted_.timings.push_back(std::move(prepared->timing));
    std::ranges::move(prepared->pipelines, std::back_inserter(unsubmitted_.pipelines));
    return {};
  };
  plan::Options options = device_.planning_with(Layouts::canonical, 1);
  if (!profiler) options.threads = threads_.count();  // One thread numbers a profile's queries.
  return within_set_limits(options, attempt);
}

Result<> Workspace::provide_buffers(const GraphState& graph) {
  slots_[graph_index_].add_to(graph.locals, tables_);
  slots_[graph_index_].patch(plan_);
  unsubmitted_.tables[graph_index_].add_to(tables_);
  if (!graph.data.empty()) {
    tables_.resources[graph.data_resource] = ring.put(graph.data, data_offset_);
  }
  return heaps_.provide(plan_.heap_sizes, tables_.resources,
                        recorded_.empty() ? nullptr : &unsubmitted_.heaps);
}

void Workspace::Forget::operator()(Unsubmitted* unsubmitted) const {
  unsubmitted->timings.clear();
  unsubmitted->pipelines.clear();
  unsubmitted->heaps.clear();
  for (BoundTables& tables : unsubmitted->tables) tables.release();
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
    all_.push_back(std::make_unique<Workspace>(pipelines_, threads_, *backend_queue));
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
