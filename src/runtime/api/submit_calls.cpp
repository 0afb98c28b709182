// The calls that compile, explain and submit graphs, and that upload and read buffers.

#include <array>
#include <memory_resource>

#include "runtime/api/device_impl.hpp"
#include "runtime/handles/internals.hpp"
#include "runtime/rules/limit_rules.hpp"
#include "runtime/submit/explanation.hpp"
#include "runtime/submit/program.hpp"
#include "runtime/submit/submit_checks.hpp"
#include "runtime/submit/transfer.hpp"

namespace halyard {
namespace detail {
namespace {

/// The buffer of a range that has room for `size` bytes.
Result<const BufferState*> check_transfer(const char* verb, const Range& range, std::size_t size,
                                          const DeviceState& device) {
  auto buffer = buffer_of(range, device);
  if (!buffer) return fail({verb}, buffer.error());
  if (size > range.size()) {
    return fail(ErrorCode::out_of_range, {verb, ": ", size, " bytes are more than the range of ",
                                          (*buffer)->name(), " has, which is ", range.size()});
  }
  return buffer;
}

/// Calls `use` with what a Program of this graph is planned from, and the planner's options.
template <class T>
Result<T> with_plan_source(const DeviceState& device, const Graph& graph, const ProgramDesc& desc,
                           auto use) {
  HALYARD_TRY(check_known("ProgramDesc::layouts", desc.layouts, Layouts::per_signature));
  const auto state = runnable(graph, device);
  HALYARD_TRY(state);
  ZeroedWork zeroed;
  const auto work = zeroed.of(**state);
  HALYARD_TRY(work);
  return use(PlanSource{**state, **work, Internals::state(desc.profiler)},
             device.planning_with(desc.layouts, desc.max_recordings));
}

Result<GraphRun> run_of(const Graph& graph, const List<SlotBinding>& slots,
                        const DeviceState& device, Queue queue) {
  const auto state = runnable(graph, device);
  HALYARD_TRY(state);
  HALYARD_TRY(check_queue((*state)->retained, (*state)->work.graphics, queue));
  return GraphRun{*state, &slots};
}

Result<Fence> submit_once(const std::shared_ptr<DeviceState>& device,
                          std::span<const GraphRun> runs, const SubmitDesc& desc) {
  const auto profiler = profiler_for(desc.profiler, *device);
  HALYARD_TRY(profiler);
  const auto workspace = impl_of(device).workspaces.take(desc.queue);
  HALYARD_TRY(workspace);
  const auto point = (*workspace)->run_once(runs, *profiler);
  HALYARD_TRY(point);
  return Internals::fence(device, *point);
}

}  // namespace
}  // namespace detail

using namespace detail;

Result<Fence> Device::upload(const Range& to, Bytes bytes, const SubmitDesc& desc) const {
  return with_device(state_, [&]() -> Result<Fence> {
    const auto buffer = check_transfer("upload", to, bytes.size(), *state_);
    HALYARD_TRY(buffer);
    HALYARD_TRY(profiler_for(desc.profiler, *state_));
    if (bytes.empty()) return Fence();
    const auto point =
        detail::upload(impl_of(state_).workspaces, **buffer, to.offset(), bytes, desc);
    HALYARD_TRY(point);
    return Internals::fence(state_, *point);
  });
}

Result<> Device::read(const Range& from, std::span<std::byte> bytes, const SubmitDesc& desc) const {
  return with_device(state_, [&]() -> Result<> {
    const auto buffer = check_transfer("read", from, bytes.size(), *state_);
    HALYARD_TRY(buffer);
    HALYARD_TRY(profiler_for(desc.profiler, *state_));
    if (bytes.empty()) return {};
    return detail::read(impl_of(state_).workspaces, **buffer, from.offset(), bytes, desc);
  });
}

Result<Fence> Device::submit(const Graph& graph, const List<SlotBinding>& slots,
                             const SubmitDesc& desc) const {
  return with_device(state_, [&]() -> Result<Fence> {
    const HostZone zone(state_->host_logs, ZoneKind::submit, "submit");
    const auto run = run_of(graph, slots, *state_, desc.queue);
    HALYARD_TRY(run);
    return submit_once(state_, {&*run, 1}, desc);
  });
}

Result<Fence> Device::submit_all(const List<BoundGraph>& graphs, const SubmitDesc& desc) const {
  return with_device(state_, [&]() -> Result<Fence> {
    const HostZone zone(state_->host_logs, ZoneKind::submit, "submit");
    std::array<std::byte, 32 * sizeof(GraphRun)> room;
    std::pmr::monotonic_buffer_resource memory(room.data(), room.size());
    std::pmr::vector<GraphRun> runs(&memory);
    runs.reserve(graphs.size());
    for (const BoundGraph& bound : graphs) {
      const auto run = run_of(bound.graph(), bound.bindings(), *state_, desc.queue);
      if (!run) return about_graph(runs.size(), graphs.size(), run.error());
      runs.push_back(*run);
    }
    return submit_once(state_, runs, desc);
  });
}

Result<Explanation> Device::explain(const Graph& graph, const ProgramDesc& desc) const {
  return with_device(state_, [&] {
    return with_plan_source<Explanation>(
        *state_, graph, desc, [](const auto& source, const auto& options) -> Result<Explanation> {
          BoundTables tables;
          HALYARD_TRY(tables.bind(source.graph.tables_used));
          plan::Work room;
          const auto work = tables.add_uses(source.graph, source.work, room);
          HALYARD_TRY(work);
          return detail::explain(source.graph, **work, options);
        });
  });
}

Result<Program> Device::compile(const Graph& graph, const ProgramDesc& desc) const {
  return with_device(state_, [&]() -> Result<Program> {
    if (desc.max_recordings == 0) {
      return fail(ErrorCode::invalid_argument,
                  {Name{"program", desc.label}, ": max_recordings must be at least 1, not 0"});
    }
    const HostZone zone(state_->host_logs, ZoneKind::compile,
                        desc.label.empty() ? "compile" : desc.label);
    DeviceImpl& device = impl_of(state_);
    return with_plan_source<Program>(
        device, graph, desc, [&](const auto& source, const auto& first) -> Result<Program> {
          HALYARD_TRY(profiler_for(desc.profiler, device));
          return within_set_limits(first, [&](const auto& options) -> Result<Program> {
            auto program = make_process_bound<ProgramState>(state_, device.pipelines,
                                                            device.workspaces, source.graph, desc);
            HALYARD_TRY(program->compile(source, options));
            return Internals::wrap<Program>(std::move(program));
          });
        });
  });
}

Result<Fence> Device::submit(const Program& program, const List<SlotBinding>& slots,
                             const SubmitDesc& desc) const {
  return with_device(state_, [&]() -> Result<Fence> {
    const auto& state = Internals::state(program);
    if (!state) return empty_handle("Program");
    if (state->device() != state_) return other_device(state->name());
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
    auto found = state_->written(slots, impl_of(state_->device()).addressed_buffers);
    if (!found) return fail({state_->name()}, found.error());
    return found;
  });
}

}  // namespace halyard
