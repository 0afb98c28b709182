#include <fmt/format.h>

#include <algorithm>

#include "halyard/names.hpp"
#include "job/file/parameters.hpp"
#include "job/file/reader.hpp"

namespace halyard::jobs {
namespace {

/// The items of a list that has to have the given `form`, of four.
std::array<const Node*, 4> four_of(const Node& node, std::string_view form) {
  if (!node.is_list()) node.fail_expecting(form);
  if (node.items().size() != 4) {
    node.fail(fmt::format("expected {}, found {} items", form, node.items().size()));
  }
  std::array<const Node*, 4> items{};
  std::ranges::transform(node.items(), items.begin(), [](const Node& item) { return &item; });
  return items;
}

std::array<float, 4> four_floats(const Node& node, std::string_view form) {
  const auto [a, b, c, d] = four_of(node, form);
  return {a->float32(), b->float32(), c->float32(), d->float32()};
}

template <class Enum>
void read_choice(const Node& object, std::string_view key, Enum& value) {
  if (const Node* node = object.find(key)) value = node->choice<Enum>(kNamesOf<Enum>);
}

WriteMask read_write_mask(const Node& node) {
  WriteMask mask = WriteMask::none;
  for (const char letter : node.string()) {
    const std::size_t bit = std::string_view("rgba").find(letter);
    if (bit == std::string_view::npos) node.fail_expecting(R"(some of the letters "rgba")");
    mask = mask | static_cast<WriteMask>(1 << bit);
  }
  return mask;
}

JobState read_state(const Node& node) {
  node.allow_keys(
      {"topology", "cull", "front_face", "depth_compare", "depth_write", "write_mask", "blend"});
  JobState state;
  read_choice(node, "topology", state.topology);
  read_choice(node, "cull", state.cull);
  read_choice(node, "front_face", state.front_face);
  read_choice(node, "depth_compare", state.depth_compare);
  if (const Node* write = node.find("depth_write")) state.depth_write = write->boolean();
  if (const Node* mask = node.find("write_mask")) state.write_mask = read_write_mask(*mask);
  if (const Node* blend = node.find("blend")) {
    blend->allow_keys({"src", "dst", "op"});
    read_choice(*blend, "src", state.blend_src);
    read_choice(*blend, "dst", state.blend_dst);
    read_choice(*blend, "op", state.blend_op);
  }
  return state;
}

VertexFormat read_vertex_format(const Node& node) {
  const auto names = std::span(kNamesOf<VertexFormat>).subspan(1);
  return static_cast<VertexFormat>(1 + node.choice<std::size_t>(names));
}

/// The format with the input's own type, such as float32x3.
VertexFormat format_like(const Varying& input, const Node& node) {
  const std::string_view scalar =
      input.type == ScalarType::int32 ? "sint32" : to_string(input.type);
  const std::uint32_t components = input.first_component + input.components;
  const std::string name =
      components == 1 ? std::string(scalar) : fmt::format("{}x{}", scalar, components);
  const auto format = from_string<VertexFormat>(name);
  if (!format) node.fail(fmt::format(R"(an input of {} needs a "format")", name));
  return *format;
}

IndexFormat index_format_of(const JobBuffer& buffer, std::string_view dtype, const Node& node) {
  if (dtype.ends_with("int16")) return IndexFormat::uint16;
  if (dtype.ends_with("int32")) return IndexFormat::uint32;
  node.fail(
      fmt::format("indices are uint16 or uint32, but buffer {:?} holds {}", buffer.name, dtype));
}

}  // namespace

void JobReader::read_vertices(const Node& node, JobPipeline& pipeline, JobDraw& draw) const {
  const std::vector<Varying>& inputs = pipeline.stages.front().entry->inputs;
  Parameters parameters{.noun = "vertex input"};
  for (const Varying& input : inputs) {
    auto& [names, description] = parameters.items.emplace_back();
    if (!input.name.empty()) names.push_back(input.name);
    description = fmt::format("{:?} (location {})", input.name, input.location);
  }
  const Node* vertices = node.find("vertices");
  const auto given = parameters.match(vertices);
  for (std::size_t index = 0; index < inputs.size(); ++index) {
    if (!given[index]) {
      (vertices ? *vertices : node)
          .fail(fmt::format(R"(the vertex shader takes {}, but "vertices" gives it nothing)",
                            parameters.items[index].description));
    }
    const Node& source = *given[index];
    const auto find = [&](const char* key) {
      return source.is_object() ? source.find(key) : nullptr;
    };
    if (source.is_object()) {
      source.allow_keys({"buffer", "offset", "size", "view", "format", "stride", "per_instance"});
    }
    const JobRange range = source.is_object() ? read_range_keys(source) : read_range(source);
    JobAttribute attribute{.location = inputs[index].location};
    if (const Node* format = find("format")) {
      attribute.format = read_vertex_format(*format);
    } else {
      // NumPy's default of float64 would otherwise be drawn as noise.
      const JobBuffer& buffer = job_.buffers[range.buffer];
      if (const Dtype dtype = dtype_of(source, range); dtype.scalar != inputs[index].type) {
        source.fail(
            fmt::format(R"({} is of {}, but buffer {:?} holds {}; convert it or give a "format")",
                        parameters.items[index].description, to_string(inputs[index].type),
                        buffer.name, dtype.name));
      }
      attribute.format = format_like(inputs[index], source);
    }
    const Node* stride = find("stride");
    attribute.stride = stride ? stride->count32() : info_of(attribute.format).size;
    // Interleaved attributes may be of several types, though of none with 64 bits.
    if (attribute.stride == info_of(attribute.format).size || dtype_of(source, range).size >= 8) {
      check_dtype(source, range, {{{.type = scalar_of(attribute.format)}}},
                  parameters.items[index].description);
    }
    if (const JobBuffer& buffer = job_.buffers[range.buffer];
        !stride && buffer.type.shape.size() == 2) {
      const std::uint64_t row = buffer.type.shape[1] * buffer.type.dtype.size;
      if (row != 0 && row % attribute.stride != 0 && attribute.stride % row != 0) {
        source.fail(fmt::format(
            R"({} takes {} bytes, but the rows of buffer {:?} have {}; give a "stride")",
            parameters.items[index].description, attribute.stride, buffer.name, row));
      }
    }
    if (const Node* step = find("per_instance")) attribute.per_instance = step->boolean();
    pipeline.layout.attributes.push_back(attribute);
    draw.vertices.push_back(range);
  }
}

std::vector<JobStage> JobReader::read_stages(const Node& draw) const {
  const Node* entry = draw.find("entry");
  if (entry && !entry->is_string()) {
    if (!entry->is_object()) entry->fail_expecting(R"(a name or {"vertex", "fragment"})");
    entry->allow_keys({"vertex", "fragment"});
  }
  std::vector<std::pair<const Node*, Stage>> named{{&draw.at("vertex"), Stage::vertex}};
  if (const Node* fragment = draw.find("fragment")) named.emplace_back(fragment, Stage::fragment);

  // One name is for the stages that have it, or for all if none has, so that it is reported.
  const auto has_it = [&](const std::pair<const Node*, Stage>& it) {
    const JobShader& shader = job_.shaders[look_up(*it.first, "shader", shader_names_)];
    return std::ranges::any_of(shader.packed.bundle.entry_points(), [&](const EntryPoint& each) {
      return each.stage == it.second && each.name == entry->string();
    });
  };
  std::vector<JobStage> stages;
  for (const auto& it : named) {
    const Node* name = entry;
    if (entry && entry->is_object()) {
      name = entry->find(to_string(it.second));
    } else if (entry && !has_it(it) && std::ranges::any_of(named, has_it)) {
      name = nullptr;
    }
    stages.push_back(read_stage(draw, *it.first, name, it.second));
  }
  return stages;
}

JobDraw JobReader::read_draw(const Node& node, const JobLayout& targets) {
  node.allow_keys({"vertex", "fragment", "entry", "label", "count", "first", "instances",
                   "vertices", "indices", "indirect", "bind", "push", "constants", "state",
                   "scissor", "viewport", "blend_constant"});
  JobPipeline pipeline{.stages = read_stages(node), .layout = targets};
  Constants constants = read_constants(node, pipeline.stages);
  JobDraw draw;
  if (const Node* label = node.find("label")) draw.label = label->string();
  if (const Node* indirect = node.find("indirect")) {
    if (node.find("count") || node.find("first") || node.find("instances")) {
      node.fail(R"("indirect" replaces "count", "first" and "instances")");
    }
    draw.indirect = read_indirect(*indirect);
  } else {
    draw.count = node.at("count").count32();
  }
  if (const Node* first = node.find("first")) draw.first = first->count32();
  if (const Node* instances = node.find("instances")) draw.instances = instances->count32();
  read_vertices(node, pipeline, draw);
  if (const Node* indices = node.find("indices")) {
    draw.indices = read_range(*indices);
    draw.index_format = index_format_of(job_.buffers[draw.indices->buffer],
                                        dtype_of(*indices, *draw.indices).name, *indices);
  }
  draw.bind = read_bindings(node, pipeline.stages);
  draw.push = read_push(node, pipeline.stages);

  if (const Node* scissor = node.find("scissor")) {
    const auto [x, y, width, height] = four_of(*scissor, "[x, y, width, height]");
    draw.scissor = Scissor{x->count32(), y->count32(), width->count32(), height->count32()};
  }
  if (const Node* viewport = node.find("viewport")) {
    const auto [x, y, width, height] = four_floats(*viewport, "[x, y, width, height]");
    draw.viewport = Viewport{x, y, width, height};
  }
  if (const Node* constant = node.find("blend_constant")) {
    draw.blend_constant = four_floats(*constant, "[r, g, b, a]");
  }
  if (const Node* state = node.find("state")) {
    pipeline.state = read_state(*state);
    if (targets.depth == Format::none &&
        (pipeline.state.depth_write || pipeline.state.depth_compare != Compare::always)) {
      state->fail(R"(it tests or writes depth, but "render" has no "depth")");
    }
  }

  const auto [found, is_new] = pipelines_.try_emplace(
      PipelineKey{pipeline.stages.front().entry, pipeline.stages.back().entry,
                  std::move(constants.changed), pipeline.layout, pipeline.state},
      job_.pipelines.size());
  draw.pipeline = found->second;
  for (const JobStage& stage : pipeline.stages) {
    job_.shaders[stage.shader].stages.emplace(stage.entry, draw.pipeline);
  }
  if (is_new) {
    pipeline.place = node.place();
    pipeline.constants = std::move(constants.values);
    job_.pipelines.push_back(std::move(pipeline));
  }
  return draw;
}

std::size_t JobReader::read_target(const Node& node, bool is_depth, JobLayout& targets) {
  const Node& name = node.at("texture");
  const std::size_t index = use_texture(name, TextureUsage::target);
  const TextureShape& shape = job_.textures[index].shape;
  const FormatInfo& format = info_of(shape.format);
  if (is_depth != (format.channels == 0)) {
    name.fail(fmt::format("texture {:?} is {}, which is not a {} format", name.string(),
                          format.name, is_depth ? "depth" : "colour"));
  }
  (is_depth ? targets.depth : targets.color.emplace_back()) = shape.format;
  targets.samples = shape.samples;
  return index;
}

JobRender JobReader::read_render(const Node& command) {
  command.allow_keys({"render", "draws", "label"});
  const Node& pass = command.at("render");
  pass.allow_keys({"color", "depth"});
  JobRender render;
  JobLayout targets;
  if (const Node* colors = pass.find("color")) {
    for (const Node& node : colors->items()) {
      node.allow_keys({"texture", "clear", "resolve"});
      JobColorTarget target{.texture = read_target(node, false, targets)};
      if (const Node* clear = node.find("clear")) {
        const auto [r, g, b, a] = four_of(*clear, "[r, g, b, a]");
        target.clear = Color{r->float64(), g->float64(), b->float64(), a->float64()};
      }
      if (const Node* resolve = node.find("resolve")) {
        target.resolve = use_texture(*resolve, TextureUsage::target);
      }
      render.color.push_back(target);
    }
  }
  if (const Node* depth = pass.find("depth")) {
    depth->allow_keys({"texture", "clear"});
    render.depth = read_target(*depth, true, targets);
    if (const Node* clear = depth->find("clear")) {
      render.clear_depth = clear->float32();
      if (clear->float64() < 0 || clear->float64() > 1)
        clear->fail_expecting("a depth from 0 to 1");
    }
  }
  if (render.color.empty() && !render.depth) pass.fail(R"(it needs a "color" or "depth" target)");
  if (const Node* draws = command.find("draws")) {
    for (const Node& node : draws->items()) render.draws.push_back(read_draw(node, targets));
  }
  return render;
}

}  // namespace halyard::jobs
