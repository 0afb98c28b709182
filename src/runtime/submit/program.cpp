#include "halyard/program.hpp"

#include <algorithm>
#include <mutex>

#include "plan/costs.hpp"
#include "runtime/device/device.hpp"
#include "runtime/handles/internals.hpp"
#include "runtime/resources/buffer.hpp"
#include "runtime/rules/limit_rules.hpp"
#include "runtime/submit/recordings.hpp"
#include "runtime/submit/reseating.hpp"
#include "runtime/submit/submit_checks.hpp"
#include "runtime/submit/written_memory.hpp"
#include "runtime/timing/timed_work.hpp"

namespace halyard {
namespace detail {

/// A plan, all that it refers to, and its recordings for the slot bindings seen last.
struct ProgramState {
  ProgramState(std::shared_ptr<DeviceState> device, const GraphState& graph,
               const ProgramDesc& desc)
      : device_(std::move(device)),
        label_(desc.label),
        graph_id_(graph.id),
        locals_(graph.locals),
        retained_(graph.retained),
        accesses_(graph),
        images_(graph.images),
        transient_textures_(*device_),
        tables_(graph.tables),
        recordings_(*device_, desc.max_recordings, Internals::state(desc.profiler).get()) {}

  const DeviceState* device() const { return device_.get(); }
  Name name() const { return {"program", label_}; }

  Result<> compile(const GraphState& graph, TimedWork& timed, const plan::Options& options);
  Result<HalyardPoint> submit(const List<SlotBinding>& slots, Queue queue);
  Counters counters();
  Result<WrittenMemory> written(const List<SlotBinding>& slots) const;

 private:
  Result<> provide_memory(const GraphState& graph);
  Result<> write_fixed_sets(const plan::Work& work);
  void allow_rebinding(const plan::Work& work);
  /// For the slots as they are bound.
  Result<Recordings::Recording*> add_recording(std::uint32_t queue);

  const std::shared_ptr<DeviceState> device_;
  const std::string label_;
  const std::uint64_t graph_id_;
  const GraphResources locals_;
  Retained retained_;
  const ResourceAccesses accesses_;
  const std::vector<Image> images_;
  plan::Plan plan_;
  Timing timing_;
  TransientTextures transient_textures_;
  std::vector<Owned<HalyardGroup>> fixed_sets_;
  const std::shared_ptr<plan::Footprint> fixed_ = std::make_shared<plan::Footprint>();

  std::timed_mutex mutex_;  ///< For the rest.
  BackendObjects tables_;
  BoundSlots bound_;
  Recordings recordings_;
  Counters totals_;
};

Result<> ProgramState::compile(const GraphState& graph, TimedWork& timed,
                               const plan::Options& options) {
  for (const auto& texture : retained_.textures) HALYARD_TRY(texture->check_lasts("a Program"));
  {
    plan::Scratch scratch;
    device_->make_plan(timed.work(), options, scratch, plan_, totals_);
  }
  retained_.pipelines = timed.pipelines();
  timing_ = timed.finish(plan_);
  timing_.replayed = true;
  if (plan_.commands.empty()) return {};
  if (plan_.remap) HALYARD_TRY(reseat(*device_, *plan_.remap, retained_.pipelines, tables_));
  if (device_->planning.sets) {
    totals_.pipeline_layouts = plan::layouts_in_use(plan::kernels_of(graph.work, plan_)).size();
  }
  totals_.native_pipelines = retained_.pipelines.size();

  HALYARD_TRY(device_->builder.finish(retained_.pipelines, tables_.kernels));
  graph.add_fixed_memory_to(*fixed_);
  HALYARD_TRY(provide_memory(graph));
  fixed_->seal();
  HALYARD_TRY(transient_textures_.provide(graph.work, plan_, tables_, totals_));
  HALYARD_TRY(resolve_images(images_, tables_.textures, tables_.images));
  HALYARD_TRY(write_fixed_sets(graph.work));
  allow_rebinding(graph.work);

  if (std::ranges::any_of(locals_.all(GraphResources::Kind::slot), &GraphResources::Local::usage))
    return {};
  HALYARD_TRY(bound_.bind(graph_id_, locals_, plan_.graphics.textures, {}, *device_));
  HALYARD_TRY(add_recording(HALYARD_QUEUE_MAIN));
  return {};
}

void ProgramState::allow_rebinding(const plan::Work& work) {
  plan::Rebinding rebinding = plan::find_rebinding(work, device_->planning, plan_);
  std::vector<bool> movable;
  for (const GraphResources::Local& slot : locals_.all(GraphResources::Kind::slot)) {
    movable.push_back(rebinding.movable[slot.resource]);
  }
  recordings_.allow(std::move(rebinding), std::move(movable));
}

/// The data and the heaps are ordinary buffers, in the footprint like any other. That orders the
/// first submission after the data's upload, and keeps two queues off the same transients.
Result<> ProgramState::provide_memory(const GraphState& graph) {
  const auto provide = [&](const BufferDesc& desc, Access access) -> Result<HalyardResource> {
    const auto buffer = Internals::wrap<Device>(device_).create_buffer(desc);
    HALYARD_TRY(buffer);
    const BufferState& state = *retained_.buffers.emplace_back(Internals::state(*buffer));
    fixed_->add(state.extent(0, buffer->size()), access);
    ++totals_.allocations;
    return HalyardResource{.buffer = state.memory.buffer.get()};
  };
  if (!graph.data.empty()) {
    const auto data =
        provide({.label = join({"data of ", name()}), .data = graph.data}, Access::read);
    HALYARD_TRY(data);
    tables_.resources[graph.data_resource] = *data;
  }
  for (const std::uint64_t size : plan_.heap_sizes) {
    const auto heap =
        provide({.label = join({"transients of ", name()}), .size = size, .uninitialized = true},
                Access::read_write);
    HALYARD_TRY(heap);
    tables_.resources.push_back(*heap);
    totals_.transient_bytes += size;
  }
  device_->count({.transient_bytes = totals_.transient_bytes});
  return {};
}

/// A set that holds no slot is written once and shared by every recording.
Result<> ProgramState::write_fixed_sets(const plan::Work& work) {
  for (HalyardSet& set : plan_.bindings.sets) {
    if (set.group != plan::kNone || plan::is_pushed(plan_, set)) continue;
    const auto descriptors = plan::slice(plan_.bindings.descriptors, set.descriptors);
    if (std::ranges::any_of(descriptors, [&](const HalyardDescriptor& descriptor) {
          return work.is_slot(descriptor.range.resource);
        })) {
      continue;
    }
    auto group =
        device_->create_group(tables_.layouts[set.layout], set.set, descriptors, tables_, totals_);
    HALYARD_TRY(group);
    set.group = plan::count(tables_.groups);
    set.descriptors = {};
    tables_.groups.push_back(group->get());
    fixed_sets_.push_back(std::move(*group));
  }
  return {};
}

Result<HalyardPoint> ProgramState::submit(const List<SlotBinding>& slots, Queue queue) {
  HALYARD_TRY(check_queue(retained_, plan_.graphics, queue));
  const auto on = device_->backend_queue(queue);
  HALYARD_TRY(on);
  HALYARD_TRY(device_->queues.wait_for_room(*on));

  const auto lock = device_->queues.lock_patiently(mutex_);
  HALYARD_TRY(lock);
  HALYARD_TRY(bound_.bind(graph_id_, locals_, plan_.graphics.textures, slots, *device_));
  if (plan_.commands.empty()) return device_->queues.last_submitted(*on);
  const auto found = recordings_.find(*on, bound_.extents());
  HALYARD_TRY(found);
  Recordings::Recording* recording = *found;
  if (recording == nullptr) {
    HALYARD_TRY(bound_.check_apart(locals_, *fixed_));
    HALYARD_TRY(device_->queues.check_unclaimed(*fixed_));
    const auto added = add_recording(*on);
    HALYARD_TRY(added);
    recording = *added;
  }
  auto point =
      submit_recording(*device_, *on, recording->handle, {fixed_, recording->footprint}, timing_);
  HALYARD_TRY(point);
  recording->last_use = *point;
  ++totals_.submissions;
  return point;
}

Result<Recordings::Recording*> ProgramState::add_recording(std::uint32_t queue) {
  auto footprint = std::make_shared<plan::Footprint>();
  bound_.add_to(locals_, *footprint);
  footprint->seal();
  HALYARD_TRY(device_->queues.check_unclaimed(*footprint));
  bound_.add_to(locals_, tables_);
  HALYARD_TRY(resolve_images(images_, tables_.textures, tables_.images));
  return recordings_.add(queue, bound_.extents(), std::move(footprint),
                         LentPlan(plan_, tables_, true).get(), totals_);
}

Result<WrittenMemory> ProgramState::written(const List<SlotBinding>& slots) const {
  HALYARD_TRY(device_->queues.check_alive());
  HALYARD_TRY(BoundSlots().bind(graph_id_, locals_, plan_.graphics.textures, slots, *device_));
  return accesses_.written(retained_, *fixed_, locals_, slots, *device_);
}

Counters ProgramState::counters() {
  if (device_->queues.is_inherited()) return {};
  const std::scoped_lock lock(mutex_);
  return with_commands_of(recordings_.last_recorded(), totals_);
}

}  // namespace detail

using namespace detail;

Result<Program> Device::compile(const Graph& graph, const ProgramDesc& desc) const {
  return with_device(state_, [&]() -> Result<Program> {
    if (desc.max_recordings == 0) {
      return fail(ErrorCode::invalid_argument,
                  {Name{"program", desc.label}, ": max_recordings must be at least 1, not 0"});
    }
    HALYARD_TRY(check_known("ProgramDesc::layouts", desc.layouts, Layouts::per_signature));
    const HostZone zone(state_->host_logs, ZoneKind::compile,
                        desc.label.empty() ? "compile" : desc.label);
    const auto state = runnable(graph, *state_);
    HALYARD_TRY(state);
    auto profiler = profiler_for(desc.profiler, *state_);
    HALYARD_TRY(profiler);
    ZeroedWork zeroed;
    const auto work = zeroed.of(**state);
    HALYARD_TRY(work);
    return within_set_limits(state_->planning_with(desc.layouts, desc.max_recordings),
                             [&](const auto& options) -> Result<Program> {
                               TimedWork timed(**state, **work, *profiler);
                               HALYARD_TRY(timed.prepare());
                               auto program =
                                   make_process_bound<ProgramState>(state_, **state, desc);
                               HALYARD_TRY(program->compile(**state, timed, options));
                               return Internals::wrap<Program>(std::move(program));
                             });
  });
}

Result<Fence> Device::submit(const Program& program, const List<SlotBinding>& slots,
                             const SubmitDesc& desc) const {
  return with_device(state_, [&]() -> Result<Fence> {
    const auto& state = Internals::state(program);
    if (!state) return empty_handle("Program");
    if (state->device() != state_.get()) return other_device(state->name());
    if (desc.profiler) {
      return fail(ErrorCode::invalid_argument,
                  {state->name(), " takes its profiler from ProgramDesc, when it is compiled"});
    }
    const std::string_view label = state->name().label;
    const HostZone zone(state_->host_logs, ZoneKind::submit, label.empty() ? "submit" : label);
    const auto point = state->submit(slots, desc.queue);
    if (!point) return fail({"submitting ", state->name()}, point.error());
    return Internals::fence(state_, *point);
  });
}

std::string_view Program::label() const { return state_ ? state_->name().label : ""; }

Counters Program::counters() const { return state_ ? state_->counters() : Counters{}; }

Result<WrittenMemory> Program::writes(const List<SlotBinding>& slots) const {
  return guarded([&]() -> Result<WrittenMemory> {
    if (!state_) return empty_handle("Program");
    auto found = state_->written(slots);
    if (!found) return fail({state_->name()}, found.error());
    return found;
  });
}

}  // namespace halyard
