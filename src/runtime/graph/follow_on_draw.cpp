// The short way for the draw that a renderer makes thousands of: from the vertices and indices of
// the one before, with other counts, buffer ranges, push constants and perhaps pipeline. It reports
// nothing. Whatever is unusual or wrong it leaves to add_draw.

#include "runtime/device/device.hpp"
#include "runtime/graph/command_arguments.hpp"
#include "runtime/graph/commands.hpp"
#include "runtime/graph/draw_rules.hpp"

namespace halyard::detail {
namespace {

/// Notes in `drawn` that it suits the pass and takes only buffers, if it does.
[[gnu::noinline]] bool admit(GraphState& graph, const RenderPipelineState& pipeline,
                             DrawnPipeline& drawn) {
  const Linked& linked = pipeline.linked();
  if (linked.has_images || linked.uses_addresses || pipeline.has_mesh_shader ||
      pipeline.vertices.size() != pipeline.state.vertex_input.buffer_count ||
      !suits_pass(pipeline, graph.pass)) {
    return false;
  }
  drawn.label =
      graph.work.labels.add(pipeline.label.empty() ? "draw" : std::string_view(pipeline.label));
  drawn.pass = graph.pass.begin;
  return true;
}

/// Where a sound range of the graph's data is, or of a buffer that it has. Any other has no
/// resource.
HalyardRange known_range(GraphState& graph, const Range& range) {
  HalyardRange found{plan::kNone, range.offset(), range.size()};
  if (!is_sound(range)) return found;
  if (const BufferState* buffer = Internals::buffer(range).get()) {
    found.resource = graph.find_buffer(buffer->id);
  } else if (const std::uint32_t key = Internals::resource(range);
             Internals::graph(range) == graph.id &&
             GraphResources::kind_of(key) == GraphResources::Kind::data) {
    found.resource = graph.data_resource;
    found.offset += graph.locals[key].offset;
  }
  return found;
}

/// Whether it is of a buffer, and is the one that the Work has under this number.
[[gnu::always_inline]] inline bool is_listed(const GraphState& graph, const Range& range,
                                             std::uint32_t number) {
  const HalyardRange& listed = graph.work.ranges[number];
  const BufferState* buffer = Internals::buffer(range).get();
  return buffer != nullptr && graph.memory_id(listed.resource) == buffer->id &&
         !Internals::overran(range) && range.offset() == listed.offset &&
         range.size() == listed.size;
}

/// It has the vertices and indices of `last`, and its counts stay within them.
bool has_geometry_of(const HalyardDraw& last, const GraphState& graph,
                     const RenderPipelineState& pipeline, const DrawDesc& desc) {
  const std::uint32_t buffers = last.vertices.count;
  if (desc.vertices.size() != buffers || pipeline.state.vertex_input.buffer_count != buffers) {
    return false;
  }
  const bool indexed = last.indices != plan::kNone;
  if (indexed ? !is_listed(graph, desc.indices, last.indices) ||
                    size_of_index(desc.index_format) != last.index_size ||
                    reach_of(desc.first, desc.count, last.index_size, last.index_size) >
                        desc.indices.size()
              : is_given(desc.indices)) {
    return false;
  }
  for (std::uint32_t index = 0; index < buffers; ++index) {
    const Range& range = desc.vertices[index];
    const auto [stride, reach, per_instance] = pipeline.vertices[index];
    const std::uint64_t needed =
        per_instance ? reach_of(desc.first_instance, desc.instances, stride, reach)
                     : reach_of(desc.first, indexed ? 0 : desc.count, stride, reach);
    if (needed > range.size() || !is_listed(graph, range, last.vertices.first + index))
      return false;
  }
  return true;
}

/// Uses and lists them, until it meets one that is not plainly right.
bool add_known_bindings(GraphState& graph, std::span<const BindingInfo> all_declared,
                        const Binding* binding) {
  for (const BindingInfo& declared : all_declared) {
    const Internals::BoundMemory* memory = Internals::memory(*binding++);
    if (memory == nullptr || declared.access != Access::read ||
        !serves_whole(*memory, declared, graph.device->info.limits)) {
      return false;
    }
    const auto [resource, offset, size] = known_range(graph, memory->range);
    if (resource == plan::kNone) return false;
    if (resource != graph.data_resource) {
      graph.pass.uses.add_of_buffer(
          {resource, usage_of(declared.kind), Access::read, offset, offset + size},
          graph.work.uses);
    }
    graph.work.ranges.emplace_back(resource, offset, size);
  }
  return true;
}

bool is_plain(const DrawDesc& desc) {
  return desc.count != 0 && desc.instances != 0 && !has_groups(desc) && !has_settings(desc) &&
         !is_given(desc.indirect) && !desc.bind_group && desc.touches.empty();
}

}  // namespace

bool add_follow_on_draw(GraphState& graph, const RenderPipeline& handle, const DrawDesc& desc) {
  plan::Work& work = graph.work;
  const OpenPass& pass = graph.pass;
  const RenderPipelineState* pipeline = Internals::state(handle).get();
  // A pass has default settings only after a draw, which may have been of nothing.
  if (graph.mistake || !pass || pass.default_settings == plan::kNone ||
      work.commands.back().kind != HALYARD_COMMAND_DRAW || pipeline == nullptr || !is_plain(desc)) {
    return false;
  }
  const HalyardDraw& last = work.graphics.draws.back();
  const std::uint32_t state =
      graph.retained.states[last.state].get() == pipeline ? last.state : graph.find_state(pipeline);
  if (state == plan::kNone) return false;
  DrawnPipeline& drawn = graph.drawn(state);
  if (drawn.pass != pass.begin && !admit(graph, *pipeline, drawn)) return false;

  const Linked& linked = pipeline->linked();
  if (desc.bind.size() != linked.bindings.size() || !fills_push(desc.push, linked.push_size) ||
      (desc.first_instance != 0 && !graph.device->has_first_instance) ||
      !has_geometry_of(last, graph, *pipeline, desc)) {
    return false;
  }
  const HalyardSpan ranges{plan::count(work.ranges), static_cast<std::uint32_t>(desc.bind.size())};
  if (!add_known_bindings(graph, linked.bindings, desc.bind.begin())) {
    work.ranges.resize(ranges.first);  // The uses can stay, as add_draw will make the same.
    return false;
  }

  const std::uint32_t detail = work.commands.back().detail + 1;
  plan::Command& command = work.commands.emplace_back();
  command.kind = HALYARD_COMMAND_DRAW;
  command.number = graph.calls++;
  command.kernel = drawn.kernel;
  command.ranges = ranges;
  command.detail = detail;
  command.label = desc.label.empty() ? drawn.label : work.labels.add(desc.label);
  command.scope = graph.scope;
  if (linked.push_size > 0) command.push = work.add_push(desc.push.first(linked.push_size));

  HalyardDraw& draw = work.graphics.draws.emplace_back(last);
  draw.state = state;
  draw.settings = pass.default_settings;
  draw.count = desc.count;
  draw.instances = desc.instances;
  draw.first = desc.first;
  draw.first_instance = desc.first_instance;
  draw.base_vertex = desc.base_vertex;
  draw.indirect = plan::kNone;
  return true;
}

}  // namespace halyard::detail
