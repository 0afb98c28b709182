// Graph's public calls. Each returns nothing, and keeps the first mistake.

#include "runtime/device/device.hpp"
#include "runtime/graph/commands.hpp"
#include "runtime/graph/graph.hpp"
#include "runtime/handles/internals.hpp"

namespace halyard {
namespace detail {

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

namespace {

/// The most that any API asks of a binding's offset, for data given before the device is known.
constexpr std::uint64_t kAnyAlignment = 256;

template <class Public>
Public declare(GraphState& graph, GraphResources::Kind kind, std::string_view label,
               const GraphResources::Local& local) {
  const std::uint32_t key = graph.locals.add(kind, label, local);
  return Internals::graph_range<Public>(graph.id, key, local.size, local.resizable);
}

template <class Public>
Public declare_texture(GraphState& graph, GraphResources::Kind kind, std::string_view label,
                       const TextureShape& asked, const TransientDesc& desc = {}) {
  const auto shape = complete_shape(asked);
  const std::uint32_t texture =
      graph.add_texture({.transient = kind == GraphResources::Kind::transient,
                         .slot = kind == GraphResources::Kind::slot,
                         .uninitialized = desc.uninitialized},
                        shape.value_or(TextureShape{}));
  const plan::Texture& added = graph.work.graphics.textures[texture];
  const std::uint32_t key =
      graph.locals.add(kind, label, {.resource = added.resource, .texture = texture});
  graph.local_of(texture) = key;
  if (!shape && !graph.mistake) {
    graph.mistake = fail({graph.locals.name(kind, graph.locals[key])}, shape.error()).error();
  }
  return Internals::graph_view<Public>(
      graph.id, key, {.mips = added.shape.mips, .layers = plan::layers_of(added.shape)});
}

enum class Where : std::uint8_t { outside_pass, inside_pass };

[[gnu::cold]] Result<> out_of_place(const OpenPass& pass) {
  if (!pass) return fail(ErrorCode::invalid_argument, {"no pass has begun"});
  return fail(
      ErrorCode::invalid_argument,
      {pass.name(), " has not ended, and only draws and occlusion queries can be in a pass"});
}

Name open_scope(const GraphState& graph) {
  const plan::Labels& labels = graph.work.labels;
  return {"scope", labels[labels.scopes[graph.scope].label]};
}

bool has_scope_in_pass(const GraphState& graph) {
  return graph.scope != graph.work.commands[graph.pass.begin].scope;
}

Result<> close_scope(GraphState& graph) {
  if (graph.scope == plan::kNone) return fail(ErrorCode::invalid_argument, {"no scope has begun"});
  if (graph.pass && !has_scope_in_pass(graph)) {
    return fail(ErrorCode::invalid_argument,
                {open_scope(graph), " began before ", graph.pass.name(), ", which has not ended"});
  }
  graph.scope = graph.work.labels.scopes[graph.scope].parent;
  return {};
}

[[gnu::cold, gnu::noinline]] void keep_mistake(GraphState& graph, std::uint32_t command, Name name,
                                               const Error& error) {
  graph.mistake = fail({"command ", command, " (", name, ")"}, error).error();
}

/// Nothing more is recorded after a mistake, so a command that fails may leave the graph in any
/// state that can be cleared.
template <class Add>
void record(Graph& graph, Name name, Add add, Where where = Where::outside_pass) {
  Internals::change(graph, [&](GraphState& state) {
    const std::uint32_t index = state.calls++;
    if (state.mistake) return;
    const std::size_t before = state.work.commands.size();
    const bool in_place = static_cast<bool>(state.pass) == (where == Where::inside_pass);
    if (const Result<> added = in_place ? add(state) : out_of_place(state.pass); !added) {
      keep_mistake(state, index, name, added.error());
    } else if (state.work.commands.size() > before) {
      plan::Command& command = state.work.commands.back();
      command.label = state.work.labels.add(name.label.empty() ? name.kind : name.label);
      command.scope = state.scope;
    }
  });
}

/// As `record` does, but with no work on labels: a draw takes its pipeline's by number.
[[gnu::always_inline]] inline void record_draw(Graph& handle, const RenderPipeline& pipeline,
                                               const DrawDesc& desc, const IndirectDesc* indirect) {
  Internals::change(handle, [&](GraphState& graph) {
    const std::uint32_t index = graph.calls++;
    if (graph.mistake) return;
    const Result<> added =
        graph.pass ? add_draw(graph, pipeline, desc, indirect) : out_of_place(graph.pass);
    if (added) return;
    keep_mistake(graph, index, {"draw", desc.label.empty() ? pipeline.label() : desc.label},
                 added.error());
  });
}

}  // namespace

void Internals::clear_texture(Graph& graph, const Texture& texture) {
  record(graph, {"clear"}, [&](GraphState& state) { return add_clear(state, texture); });
}

}  // namespace detail

using namespace detail;

Graph::Graph() noexcept = default;
Graph::Graph(Graph&& other) noexcept = default;
Graph& Graph::operator=(Graph&& other) noexcept = default;
Graph::~Graph() = default;

Slot Graph::slot(std::string_view label, std::uint64_t size, const SlotDesc& desc) {
  return Internals::change(*this, [&](GraphState& graph) {
    return declare<Slot>(graph, GraphResources::Kind::slot, label,
                         {.resource = graph.add_resource({.slot = true}),
                          .size = size,
                          .resizable = desc.resizable});
  });
}

PushSlot Graph::push_slot(std::string_view label, std::uint32_t size) {
  return Internals::change(*this, [&](GraphState& graph) {
    return Internals::push_slot(
        graph.id, graph.locals.add(GraphResources::Kind::push, label,
                                   {.offset = graph.locals.push_size(), .size = size}));
  });
}

Range Graph::transient(std::string_view label, std::uint64_t size, const TransientDesc& desc) {
  return Internals::change(*this, [&](GraphState& graph) {
    const std::uint32_t resource =
        graph.add_resource({.size = size, .transient = true, .uninitialized = desc.uninitialized});
    return declare<Range>(graph, GraphResources::Kind::transient, label,
                          {.resource = resource, .size = size});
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
        graph, GraphResources::Kind::data, {},
        {.resource = graph.data_resource, .offset = offset, .size = bytes.size()});
  });
}

TextureSlot Graph::texture_slot(std::string_view label, const TextureShape& shape) {
  return Internals::change(*this, [&](GraphState& graph) {
    return declare_texture<TextureSlot>(graph, GraphResources::Kind::slot, label, shape);
  });
}

TextureView Graph::transient_texture(std::string_view label, const TextureShape& shape,
                                     const TransientDesc& desc) {
  return Internals::change(*this, [&](GraphState& graph) {
    return declare_texture<TextureView>(graph, GraphResources::Kind::transient, label, shape, desc);
  });
}

void Graph::dispatch(const Kernel& kernel, const DispatchDesc& desc) {
  record(*this, {"dispatch", desc.label.empty() ? kernel.label() : desc.label},
         [&](GraphState& graph) { return add_dispatch(graph, kernel, desc); });
}

void Graph::copy(const Range& from, const Range& to, const TransferDesc& desc) {
  record(*this, {"copy", desc.label}, [&](GraphState& graph) { return add_copy(graph, from, to); });
}

void Graph::fill(const Range& range, std::uint32_t value, const TransferDesc& desc) {
  record(*this, {"fill", desc.label},
         [&](GraphState& graph) { return add_fill(graph, range, value); });
}

void Graph::copy(const Range& from, const TextureView& to, const TexelCopyDesc& desc) {
  record(*this, {"copy", desc.label}, [&](GraphState& graph) {
    return add_texel_copy(graph, HALYARD_COMMAND_COPY_TO_TEXTURE, from, to, desc);
  });
}

void Graph::copy(const TextureView& from, const Range& to, const TexelCopyDesc& desc) {
  record(*this, {"copy", desc.label}, [&](GraphState& graph) {
    return add_texel_copy(graph, HALYARD_COMMAND_COPY_FROM_TEXTURE, to, from, desc);
  });
}

void Graph::copy(const TextureView& from, const TextureView& to, const TextureCopyDesc& desc) {
  record(*this, {"copy", desc.label},
         [&](GraphState& graph) { return add_texture_copy(graph, from, to, desc); });
}

void Graph::generate_mipmaps(const TextureView& view, const TransferDesc& desc) {
  constexpr std::string_view kKind = "generate_mipmaps";
  record(*this, {kKind, desc.label}, [&](GraphState& graph) {
    return add_mipmaps(graph, view, desc.label.empty() ? kKind : desc.label);
  });
}

void Graph::begin_pass(const PassDesc& desc) {
  record(*this, {"pass", desc.label},
         [&](GraphState& graph) { return add_begin_pass(graph, desc); });
}

void Graph::draw(const RenderPipeline& pipeline, const DrawDesc& desc) {
  record_draw(*this, pipeline, desc, nullptr);
}

void Graph::draw(const RenderPipeline& pipeline, const DrawDesc& desc,
                 const IndirectDesc& indirect) {
  record_draw(*this, pipeline, desc, &indirect);
}

void Graph::end_pass() {
  const auto end = [](GraphState& graph) -> Result<> {
    if (!has_scope_in_pass(graph)) return add_end_pass(graph);
    return fail(ErrorCode::invalid_argument,
                {open_scope(graph), " began in ", graph.pass.name(), ", and has not ended"});
  };
  record(*this, {"end_pass"}, end, Where::inside_pass);
}

void Graph::begin_occlusion_query(const Range& result, const OcclusionQueryDesc& desc) {
  const auto begin = [&](GraphState& graph) {
    return add_begin_occlusion_query(graph, result, desc.precise);
  };
  record(*this, {"occlusion query", desc.label}, begin, Where::inside_pass);
}

void Graph::end_occlusion_query() {
  record(*this, {"end_occlusion_query"}, add_end_occlusion_query, Where::inside_pass);
}

void Graph::write_timestamp(const Range& result, const TransferDesc& desc) {
  record(*this, {"timestamp", desc.label},
         [&](GraphState& graph) { return add_timestamp(graph, result); });
}

void Graph::begin_scope(std::string_view label) {
  Internals::change(*this, [&](GraphState& graph) {
    plan::Labels& labels = graph.work.labels;
    labels.scopes.push_back({labels.add(label), graph.scope});
    graph.scope = plan::count(labels.scopes) - 1;
  });
}

void Graph::end_scope() {
  Internals::change(*this, [&](GraphState& graph) {
    if (graph.mistake) return;
    if (const Result<> closed = close_scope(graph); !closed) {
      graph.mistake = fail({"end_scope, after ", graph.calls, " commands"}, closed.error()).error();
    }
  });
}

Result<> Graph::validate() const {
  return guarded([&]() -> Result<> {
    if (state_ && state_->mistake) return std::unexpected(*state_->mistake);
    if (out_of_memory_) return out_of_host_memory();
    if (!state_ || (!state_->pass && state_->scope == plan::kNone)) return {};
    return fail(ErrorCode::invalid_argument,
                {state_->pass ? state_->pass.name() : open_scope(*state_), " has not ended"});
  });
}

void Graph::clear() {
  if (state_) state_->clear();
  out_of_memory_ = false;
}

}  // namespace halyard
