#include "runtime/graph.hpp"

#include <algorithm>
#include <atomic>

#include "runtime/bind_group.hpp"
#include "runtime/commands.hpp"
#include "runtime/device.hpp"
#include "runtime/internals.hpp"

namespace halyard {
namespace detail {
namespace {

/// The most that any API asks of a binding's offset, for data given before the device is known.
constexpr std::uint64_t kAnyAlignment = 256;

/// Its index in `items`, and whether it had to be appended.
template <class State>
std::pair<std::uint32_t, bool> intern(const std::shared_ptr<State>& item, plan::IndexTable& table,
                                      std::vector<std::shared_ptr<State>>& items) {
  const std::uint32_t index =
      table.intern(plan::mix(0, reinterpret_cast<std::uintptr_t>(item.get())), plan::count(items),
                   [&](std::uint32_t known) { return items[known] == item; });
  if (index < items.size()) return {index, false};
  items.push_back(item);
  return {index, true};
}

template <class Public>
Public declare(GraphState& graph, Locals::Kind kind, std::string_view label,
               const Locals::Local& local) {
  const std::uint32_t key = graph.locals.add(kind, label, local);
  if (local.size == 0 && !graph.mistake) {
    const Name name = graph.locals.name(kind, graph.locals[key]);
    graph.mistake = fail(ErrorCode::invalid_argument, {name, " is empty: zero bytes"}).error();
  }
  return Internals::graph_range<Public>(graph.id, key, local.size);
}

/// Nothing more is recorded after a mistake, so a command that fails may leave the graph in any
/// state that can be cleared.
template <class Add>
void record(GraphState& graph, std::string_view verb, std::string_view label, Add add) {
  const std::uint32_t index = graph.calls++;
  if (graph.mistake) return;
  if (const Result<> added = add(); !added) {
    graph.mistake = fail({"command ", index, " (", Name{verb, label}, ")"}, added.error()).error();
  }
}

}  // namespace

template <class Record>
auto Internals::change(Graph& graph, Record record) {
  using Returned = decltype(record(*graph.state_));
  if (graph.out_of_memory_) return Returned();
  try {
    if (!graph.state_) graph.state_ = std::make_unique<GraphState>();
    return record(*graph.state_);
  } catch (const std::bad_alloc&) {
    graph.out_of_memory_ = true;
    return Returned();
  }
}

std::uint64_t GraphState::fresh_id() {
  static std::atomic<std::uint64_t> last = 0;
  return ++last;
}

std::uint32_t GraphState::number_of(const std::shared_ptr<BufferState>& buffer) {
  const std::size_t known = buffer_ids_.size();
  const std::uint32_t number = number_of(buffer->id, buffer->memory.buffer.get());
  if (number == known) retained.buffers.push_back(buffer);
  return number;
}

std::uint32_t GraphState::number_of(std::uint64_t buffer_id, HalyardBuffer* buffer) {
  const std::uint32_t number =
      buffers_.intern(plan::mix(0, buffer_id), plan::count(buffer_ids_),
                      [&](std::uint32_t known) { return buffer_ids_[known] == buffer_id; });
  if (number == buffer_ids_.size()) {
    buffer_ids_.push_back(buffer_id);
    tables.resources.push_back({.buffer = buffer});
    work.resources.emplace_back();
  }
  return number;
}

std::uint32_t GraphState::number_of(const std::shared_ptr<Pipeline>& pipeline) {
  const auto [number, fresh] = intern(pipeline, pipelines_, retained.pipelines);
  if (!fresh) return number;
  const Pipeline::Recipe& recipe = pipeline->recipe;
  const auto layout = static_cast<std::uint32_t>(std::ranges::find(tables.layouts, recipe.layout) -
                                                 tables.layouts.begin());
  if (layout == tables.layouts.size()) tables.layouts.push_back(recipe.layout);
  work.layout_count = plan::count(tables.layouts);
  work.kernels.push_back(
      {layout, recipe.seating.places, recipe.seating.sets, pipeline->renumberable()});
  return number;
}

std::uint32_t GraphState::number_of(const std::shared_ptr<BindGroupState>& group) {
  const auto [index, fresh] = intern(group, groups_, retained.groups);
  if (fresh) {
    first_groups_.push_back(work.group_count);
    for (const auto& handle : group->handles) tables.groups.push_back(handle.get());
    work.group_count = plan::count(tables.groups);
  }
  return first_groups_[index];
}

std::uint32_t GraphState::add_resource(plan::Resource resource) {
  buffer_ids_.push_back(0);
  tables.resources.emplace_back();
  work.resources.push_back(resource);
  return plan::count(work.resources) - 1;
}

void GraphState::clear() {
  id = fresh_id();
  mistake.reset();
  calls = 0;
  work.clear();
  locals.clear();
  retained.buffers.clear();
  retained.pipelines.clear();
  retained.groups.clear();
  tables.resources.clear();
  tables.layouts.clear();
  tables.groups.clear();
  data.clear();
  data_resource = plan::kNone;
  buffer_ids_.clear();
  first_groups_.clear();
  buffers_.clear();
  pipelines_.clear();
  groups_.clear();
  device = nullptr;  // Last, as pipelines do not keep it alive.
}

void GraphState::add_fixed_buffers_to(plan::Footprint& footprint) const {
  for (const plan::Use& use : work.uses) {
    if (const std::uint64_t buffer = buffer_ids_[use.resource]; buffer != 0) {
      footprint.add({buffer, use.begin, use.end}, use.access);
    }
  }
  if (std::ranges::any_of(work.commands, &plan::Command::touches_everything)) {
    footprint.add_everything();
  }
}

Result<const GraphState*> runnable(const Graph& graph, const DeviceState& device) {
  static const GraphState kEmpty;
  HALYARD_TRY(graph.validate());
  const GraphState* state = Internals::state(graph);
  if (state == nullptr) return &kEmpty;
  if (state->device && state->device.get() != &device) {
    return fail(ErrorCode::invalid_argument,
                {"the graph's kernels and buffers belong to another device"});
  }

  const auto check_size = [&](Name name, std::uint64_t size) -> Result<> {
    if (size <= device.planning.heaps.max_size) return {};
    return fail(ErrorCode::limit_exceeded,
                {name, " has ", size, " bytes, which with padding is over the device's ",
                 "max_buffer_size of ", device.info.limits.max_buffer_size});
  };
  for (const Locals::Local& transient : state->locals.all(Locals::Kind::transient)) {
    HALYARD_TRY(check_size(state->locals.name(Locals::Kind::transient, transient), transient.size));
  }
  HALYARD_TRY(check_size(state->locals.name(Locals::Kind::data, {}), state->data.size()));
  return state;
}

Result<> check_queue(const Retained& retained, Queue queue) {
  if (queue != Queue::transfer || retained.pipelines.empty()) return {};
  return fail(ErrorCode::invalid_argument,
              {"the transfer queue takes only copies and fills, and this has a dispatch"});
}

}  // namespace detail

using namespace detail;

Graph::Graph() noexcept = default;
Graph::Graph(Graph&& other) noexcept = default;
Graph& Graph::operator=(Graph&& other) noexcept = default;
Graph::~Graph() = default;

Slot Graph::slot(std::string_view label, std::uint64_t size) {
  return Internals::change(*this, [&](GraphState& graph) {
    return declare<Slot>(graph, Locals::Kind::slot, label,
                         {.resource = graph.add_resource({.slot = true}), .size = size});
  });
}

Range Graph::transient(std::string_view label, std::uint64_t size) {
  return Internals::change(*this, [&](GraphState& graph) {
    return declare<Range>(
        graph, Locals::Kind::transient, label,
        {.resource = graph.add_resource({.size = size, .transient = true}), .size = size});
  });
}

Range Graph::data(Bytes bytes) {
  return Internals::change(*this, [&](GraphState& graph) {
    if (graph.data_resource == plan::kNone) graph.data_resource = graph.add_resource({});
    const std::uint64_t offset = plan::align_up(
        graph.data.size(), graph.device ? graph.device->planning.heaps.alignment : kAnyAlignment);
    graph.data.resize(offset);
    graph.data.insert(graph.data.end(), bytes.begin(), bytes.end());
    return declare<Range>(
        graph, Locals::Kind::data, {},
        {.resource = graph.data_resource, .offset = offset, .size = bytes.size()});
  });
}

void Graph::dispatch(const Kernel& kernel, const DispatchDesc& desc) {
  Internals::change(*this, [&](GraphState& graph) {
    record(graph, "dispatch", desc.label.empty() ? kernel.label() : desc.label,
           [&] { return add_dispatch(graph, kernel, desc); });
  });
}

void Graph::copy(const Range& from, const Range& to, const TransferDesc& desc) {
  Internals::change(*this, [&](GraphState& graph) {
    record(graph, "copy", desc.label, [&] { return add_copy(graph, from, to); });
  });
}

void Graph::fill(const Range& range, std::uint32_t value, const TransferDesc& desc) {
  Internals::change(*this, [&](GraphState& graph) {
    record(graph, "fill", desc.label, [&] { return add_fill(graph, range, value); });
  });
}

Result<> Graph::validate() const {
  return guarded([&]() -> Result<> {
    if (state_ && state_->mistake) return std::unexpected(*state_->mistake);
    if (out_of_memory_) return out_of_host_memory();
    return {};
  });
}

void Graph::clear() {
  if (state_) state_->clear();
  out_of_memory_ = false;
}

}  // namespace halyard
