#include "job/loading/job_recorder.hpp"

#include <list>

namespace halyard::jobs {
namespace {

/// Records one of a job's commands.
class Recorder {
 public:
  Recorder(const JobObjects& objects, Graph& graph, std::string_view label)
      : objects_(objects), graph_(graph), label_(label) {}

  void operator()(const JobDispatch& dispatch) {
    const std::vector<Binding> bind = bindings_for(dispatch.bind);
    graph_.dispatch(objects_.kernels[dispatch.kernel], {.label = label_,
                                                        .groups = dispatch.groups,
                                                        .indirect = resolve(dispatch.indirect),
                                                        .bind = bind,
                                                        .push = dispatch.push});
  }

  void operator()(const JobRender& render) {
    std::vector<ColorAttachment> color;
    color.reserve(render.color.size());
    for (const JobColorTarget& target : render.color) {
      color.push_back({resolve(target.texture), target.clear, resolve(target.resolve)});
    }
    graph_.begin_pass({.label = label_,
                       .color = color,
                       .depth_stencil = {resolve(render.depth), render.clear_depth}});
    for (const JobDraw& draw : render.draws) record(draw);
    graph_.end_pass();
  }

  void operator()(const JobCopy& copy) {
    std::visit([&](const auto& from,
                   const auto& to) { graph_.copy(resolve(from), resolve(to), {.label = label_}); },
               copy.from, copy.to);
  }

  void operator()(const JobFill& fill) {
    graph_.fill(resolve(fill.range), fill.value, {.label = label_});
  }

 private:
  Range resolve(const std::optional<JobRange>& range) const {
    return range ? objects_.buffers[range->buffer].slice(range->offset, range->size) : Range{};
  }
  TextureView resolve(std::optional<std::size_t> texture) const {
    return texture ? objects_.textures[*texture] : TextureView{};
  }

  static Binding binding_for(std::monostate) { return {}; }
  Binding binding_for(const JobMemory& memory) const {
    return {resolve(memory.range), memory.touched_offset, memory.touched_size};
  }
  Binding binding_for(const JobImage& image) const {
    if (!image.sampler) return resolve(image.texture);
    const Sampler& sampler = objects_.samplers[*image.sampler];
    return image.texture ? Binding(resolve(image.texture), sampler) : Binding(sampler);
  }
  Binding binding_for(const std::vector<JobImage>& images) {
    std::vector<Binding>& elements = arrays_.emplace_back();
    for (const JobImage& image : images) elements.push_back(binding_for(image));
    return Binding::array(elements);
  }

  std::vector<Binding> bindings_for(std::span<const JobBinding> given) {
    std::vector<Binding> bindings;
    bindings.reserve(given.size());
    for (const JobBinding& each : given) {
      bindings.push_back(
          std::visit([this](const auto& it) { return this->binding_for(it); }, each));
    }
    return bindings;
  }

  void record(const JobDraw& draw) {
    std::vector<Range> vertices;
    vertices.reserve(draw.vertices.size());
    for (const JobRange& range : draw.vertices) vertices.push_back(resolve(range));
    const std::vector<Binding> bind = bindings_for(draw.bind);
    graph_.draw(objects_.pipelines[draw.pipeline], {.label = draw.label,
                                                    .count = draw.count,
                                                    .instances = draw.instances,
                                                    .first = draw.first,
                                                    .indirect = resolve(draw.indirect),
                                                    .vertices = vertices,
                                                    .indices = resolve(draw.indices),
                                                    .index_format = draw.index_format,
                                                    .bind = bind,
                                                    .push = draw.push,
                                                    .viewport = draw.viewport,
                                                    .scissor = draw.scissor,
                                                    .blend_constant = draw.blend_constant});
  }

  const JobObjects& objects_;
  Graph& graph_;
  std::string_view label_;
  std::list<std::vector<Binding>> arrays_;  ///< What Binding::array borrows.
};

}  // namespace

void record_commands(const JobFile& job, const JobObjects& objects, Graph& graph) {
  for (const JobCommand& command : job.commands) {
    std::visit(Recorder(objects, graph, command.label), command.action);
  }
}

std::vector<JobPosition> positions_in(const JobFile& job) {
  std::vector<JobPosition> positions;
  for (std::size_t index = 0; index < job.commands.size(); ++index) {
    positions.push_back({index});
    const auto* render = std::get_if<JobRender>(&job.commands[index].action);
    if (!render) continue;
    for (std::size_t draw = 0; draw < render->draws.size(); ++draw)
      positions.push_back({index, draw});
    positions.push_back({index});
  }
  return positions;
}

}  // namespace halyard::jobs
