#include "runtime/submit/program.hpp"

#include <algorithm>

#include "plan/costs.hpp"
#include "runtime/handles/internals.hpp"
#include "runtime/submit/submit_checks.hpp"
#include "runtime/submit/transfer.hpp"

namespace halyard::detail {

ProgramState::ProgramState(std::shared_ptr<DeviceState> device, Pipelines& pipelines,
                           WorkspacePool& workspaces, const GraphState& graph,
                           const ProgramDesc& desc)
    : KeepsDevice{std::move(device)},
      PlanHolder(pipelines),
      workspaces_(workspaces),
      label_(desc.label),
      graph_id_(graph.id),
      locals_(graph.locals),
      retained_(graph.retained),
      accesses_(graph),
      images_(graph.images),
      tables_used_(graph.tables_used),
      recordings_(*device_, desc.max_recordings, Internals::state(desc.profiler).get()) {}

Result<> ProgramState::compile(const PlanSource& source, const plan::Options& options) {
  const GraphState& graph = source.graph;
  for (const auto& texture : retained_.textures) HALYARD_TRY(texture->check_lasts("a Program"));
  HALYARD_TRY(for_each_resource(retained_, [&](Destroyable& resource) {
    device_->destruction.watch(resource, lost_a_resource_);
    return Result<>();
  }));
  {
    const auto lease = bound_tables_.lease();
    HALYARD_TRY(bound_tables_.bind(tables_used_));
    plan::Work room;
    const auto work = bound_tables_.add_uses(graph, source.work, room);
    HALYARD_TRY(work);
    plan::Scratch scratch;
    auto prepared = prepare({graph, **work, source.profiler}, options, scratch, totals_);
    HALYARD_TRY(prepared);
    if (!prepared->pipelines.empty()) retained_.pipelines = std::move(prepared->pipelines);
    timing_ = std::move(prepared->timing);
    timing_.replayed = true;
  }
  if (plan_.commands.empty()) return {};
  if (device_->planning.sets) {
    totals_.pipeline_layouts = plan::layouts_in_use(plan::kernels_of(graph.work, plan_)).size();
  }
  totals_.native_pipelines = retained_.pipelines.size();

  graph.add_fixed_memory_to(*fixed_);
  fixed_->seal();
  HALYARD_TRY(write_fixed_sets(graph.work));
  allow_rebinding(graph.work);

  if (locals_.uses_slots()) return {};
  HALYARD_TRY(bound_.bind(graph_id_, locals_, plan_.graphics.textures, {}, *device_));
  const auto lease = bound_tables_.lease();
  HALYARD_TRY(recording_for(HALYARD_QUEUE_MAIN, false));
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
Result<> ProgramState::provide_buffers(const GraphState& graph) {
  const auto provide = [&](const BufferDesc& desc, Access access) -> Result<HalyardResource> {
    const auto buffer = make_buffer(workspaces_, device_, desc);
    HALYARD_TRY(buffer);
    const BufferState& state = *retained_.buffers.emplace_back(*buffer);
    fixed_->add(state.extent(0, state.memory.size), access);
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
    auto group = device_->create_group(tables_.layouts[set.layout], set.set, descriptors,
                                       tables_.resources, tables_.images, totals_);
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
  if (*lost_a_resource_) HALYARD_TRY(check_none_destroyed(retained_));
  const auto on = device_->backend_queue(queue);
  HALYARD_TRY(on);
  HALYARD_TRY(device_->queues.wait_for_room(*on));

  const auto lock = device_->queues.lock_patiently(mutex_);
  HALYARD_TRY(lock);
  HALYARD_TRY(bound_.bind(graph_id_, locals_, plan_.graphics.textures, slots, *device_));
  if (plan_.commands.empty()) return device_->queues.last_submitted(*on);
  const auto lease = bound_tables_.lease();
  const auto found = recording_for(*on, true);
  HALYARD_TRY(found);
  Recordings::Recording* recording = *found;
  const Footprints footprints{fixed_, recording->footprint};
  auto point =
      timing_.profiler
          ? timing_.profiler->submit(*on, {&recording->handle, 1}, {&timing_, 1}, footprints)
          : device_->queues.submit(*on, std::array{recording->handle.get()}, footprints);
  HALYARD_TRY(point);
  recording->last_use = *point;
  ++totals_.submissions;
  return point;
}

Result<Recordings::Recording*> ProgramState::recording_for(std::uint32_t queue, bool submits) {
  HALYARD_TRY(bound_tables_.bind(tables_used_));
  key_.extents.assign(bound_.extents().begin(), bound_.extents().end());
  bound_tables_.add_sets_to(key_.extents);
  key_.push.assign(bound_.push().begin(), bound_.push().end());
  auto recording = recordings_.find(queue, key_);
  HALYARD_TRY(recording);
  if (*recording != nullptr && (*recording)->tables_serial == bound_tables_.serial())
    return recording;

  const auto footprint = bound_footprint();
  HALYARD_TRY(footprint);
  if (*recording == nullptr) {
    if (submits) {  // Work that will be refused is not worth recording.
      HALYARD_TRY(device_->queues.check_unclaimed(*fixed_));
      HALYARD_TRY(device_->queues.check_unclaimed(**footprint));
    }
    bound_.add_to(locals_, tables_);
    bound_.patch(plan_);
    bound_tables_.add_to(tables_);
    HALYARD_TRY(resolve_images(images_, tables_.textures, tables_.images));
    recording = recordings_.add(queue, key_, LentPlan(plan_, tables_, true).get(), totals_);
    HALYARD_TRY(recording);
  }
  (*recording)->footprint = *footprint;
  (*recording)->tables_serial = bound_tables_.serial();
  return recording;
}

Result<std::shared_ptr<plan::Footprint>> ProgramState::bound_footprint() {
  HALYARD_TRY(bound_.check_apart(locals_, *fixed_));
  auto footprint = std::make_shared<plan::Footprint>();
  if (!tables_used_.used.empty()) {
    HALYARD_TRY(bound_tables_.check_planned_for());
    bound_tables_.add_to(*footprint);
    HALYARD_TRY(bound_.check_apart(locals_, *footprint));
  }
  bound_.add_to(locals_, *footprint);
  footprint->seal();
  return footprint;
}

Result<WrittenMemory> ProgramState::written(const List<SlotBinding>& slots,
                                            AddressedBuffers& addressed) const {
  HALYARD_TRY(device_->queues.check_alive());
  HALYARD_TRY(BoundSlots().bind(graph_id_, locals_, plan_.graphics.textures, slots, *device_));
  WrittenMemory found = accesses_.written(retained_, *fixed_, locals_, slots, addressed);
  add_written_elements(tables_used_, found);
  return found;
}

Counters ProgramState::counters() {
  if (device_->queues.is_inherited()) return {};
  const std::scoped_lock lock(mutex_);
  return with_commands_of(recordings_.last_recorded(), totals_);
}

}  // namespace halyard::detail
