#include "renderer.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>
#include <utility>

#include "bindless_shaders.hpp"  // from halyard_add_shaders

namespace scene {

using namespace halyard;

namespace {

constexpr std::uint32_t kSamples = 4;
constexpr Format kDepthFormat = Format::depth32float;
constexpr Format kPatternFormat = Format::rgba8unorm_srgb;
constexpr std::uint32_t kEmberCount = 6144;
constexpr std::uint32_t kEmberSize = 32;  // See shaders/embers.comp.

/// See shaders/view.glsl. No device needs uniforms more aligned than this.
struct alignas(256) View {
  glm::mat4 world_to_clip;
  glm::mat4 clip_to_world;
  glm::mat4 world_to_shadow;
  glm::vec3 eye;
  float time;
  glm::vec3 sun;
  float time_step;
  glm::vec2 zoom;
  float exposure;
};

/// See shaders/object.glsl.
struct ObjectConstants {
  glm::mat4 to_world;
  glm::vec3 color;
  float opacity, metal, roughness, glow, polish, spin, flutter, repeats;
  std::int32_t shading, pattern;
};

/// A format for light brighter than white, if the device has one that can do all that is needed.
Format choose_light_format(const DeviceInfo& device) {
  const FormatSupport half = device.support(Format::rgba16float);
  const bool usable = half.blendable && half.filterable && (half.samples & kSamples) != 0;
  return usable ? Format::rgba16float : Format::rgba8unorm_srgb;
}

SamplerDesc filtered() {
  return {.mag_filter = Filter::linear, .min_filter = Filter::linear, .mip_filter = Filter::linear};
}

Extent halved(Extent size) { return {std::max(size.width / 2, 1U), std::max(size.height / 2, 1U)}; }

/// A pass that runs a fragment shader over all of a target.
void cover(Graph& graph, const ColorAttachment& target, const RenderPipeline& pipeline,
           const List<Binding>& bindings, Bytes push = {}) {
  graph.begin_pass({.label = pipeline.label(), .color = {target}});
  graph.draw(pipeline, {.count = 3, .bind = bindings, .push = push});
  graph.end_pass();
}

}  // namespace

// ---- Once ----

Renderer::Renderer(Device device, const Bundle& shaders, Format target_format)
    : device_(std::move(device)),
      shaders_(shaders),
      bindless_(device_.info().has(capability::bindless)),
      object_shaders_(bindless_ ? Bundle::from_memory(bindless_shaders()).value() : shaders),
      light_format_(choose_light_format(device_.info())) {
  const auto buffer = [&](const BufferDesc& desc) { return device_.create_buffer(desc).value(); };
  vertices_ = buffer({.label = "vertices", .data = bytes_of(meshes_.vertices)});
  indices_ = buffer({.label = "indices", .data = bytes_of(meshes_.indices)});
  views_ = buffer({.label = "views", .size = 3 * sizeof(View)});
  embers_ = buffer({.label = "embers", .size = std::uint64_t{kEmberCount} * kEmberSize});

  SamplerDesc tiling = filtered();
  tiling.address_u = tiling.address_v = AddressMode::repeat;
  tiling.anisotropy = 8;
  SamplerDesc shadow_test = filtered();
  shadow_test.compare = Compare::less_equal;
  smooth_ = device_.create_sampler(filtered()).value();
  tiling_ = device_.create_sampler(tiling).value();
  shadow_test_ = device_.create_sampler(shadow_test).value();

  paint_patterns();
  create_groups();
  for (const Object& object : world_) {
    if (!materials_.contains(object.material)) {
      materials_[object.material] = create_pipelines(*object.material);
    }
  }
  create_effects(target_format);
  light_embers();
}

RenderPipeline Renderer::create(const RenderPipelineDesc& desc) {
  ++pipeline_count_;
  return device_.create_render_pipeline(desc).value();
}

RenderPipeline Renderer::create_filter(std::string_view fragment, Format format, Blend blend) {
  return create({.label = fragment,
                 .vertex = shader("fullscreen"),
                 .fragment = shader(fragment),
                 .targets = {{.format = format, .color = blend}}});
}

/// Three whole pipelines for each material, with no thought for what that costs: those with the
/// same shaders and targets share a native pipeline, and all but the first are nearly free.
Renderer::Pipelines Renderer::create_pipelines(const Material& material) {
  RenderPipelineDesc desc{
      .label = material.name,
      .vertex = shader("mesh"),
      .fragment = {object_shaders_, "material"},
      .vertex_buffers = {{.stride = sizeof(Vertex),
                          .attributes = {{0, VertexFormat::float32x3, offsetof(Vertex, position)},
                                         {1, VertexFormat::float32x3, offsetof(Vertex, normal)},
                                         {2, VertexFormat::float32x2, offsetof(Vertex, uv)}}}},
      .primitive = {.cull = material.cull},
      .targets = {{.format = light_format_, .color = material.blend}},
      .depth_stencil = {.format = kDepthFormat,
                        .compare = Compare::less,
                        .write = material.opaque(),
                        .bias = material.decal ? DepthBias{-16, -2} : DepthBias{}},
      .multisample = {.samples = kSamples, .alpha_to_coverage = material.cutout},
      .layouts = layouts_};
  const RenderPipeline for_camera = create(desc);

  desc.primitive.front_face = FrontFace::cw;  // A mirror reverses every triangle.
  const RenderPipeline for_mirror = create(desc);
  if (!material.opaque()) return {for_camera, for_mirror};

  desc.fragment = {object_shaders_, "cutout"};
  desc.primitive.front_face = FrontFace::ccw;
  desc.targets = {};
  desc.depth_stencil.bias = {.constant = 4, .slope = 3};  // Or surfaces would shade themselves.
  desc.multisample = {};
  return {for_camera, for_mirror, create(desc)};
}

void Renderer::create_effects(Format target_format) {
  const DepthStencilState behind_objects{.format = kDepthFormat, .compare = Compare::less_equal};
  backdrop_ = create({.label = "backdrop",
                      .vertex = shader("fullscreen"),
                      .fragment = shader("backdrop"),
                      .targets = {{.format = light_format_}},
                      .depth_stencil = behind_objects,
                      .multisample = {.samples = kSamples}});
  sparks_ = create({.label = "sparks",
                    .vertex = shader("streak"),
                    .fragment = shader("spark"),
                    .vertex_buffers = {{.stride = kEmberSize,
                                        .attributes = {{0, VertexFormat::float32x4, 0},
                                                       {1, VertexFormat::float32x3, 16}},
                                        .per_instance = true}},
                    .primitive = {.topology = Topology::triangle_strip},
                    .targets = {{.format = light_format_, .color = kAdd}},
                    .depth_stencil = behind_objects,
                    .multisample = {.samples = kSamples}});
  bloom_down_ = create_filter("blur", light_format_);
  bloom_up_ = create_filter("blur", light_format_,
                            {BlendFactor::constant, BlendFactor::one_minus_constant});
  tonemap_ = create_filter("tonemap", target_format);
  move_embers_ = device_.create_kernel({.bundle = shaders_, .entry = "embers"}).value();
  ++pipeline_count_;
}

void Renderer::paint_patterns() {
  const RenderPipeline paint = create_filter("pattern", kPatternFormat);
  Graph graph;
  for (std::int32_t pattern = 0; pattern < std::to_underlying(Pattern::count); ++pattern) {
    const TextureDesc desc{
        .label = "pattern", .format = kPatternFormat, .size = {512, 512}, .mips = kAll};
    const Texture& texture = patterns_.emplace_back(device_.create_texture(desc).value());
    cover(graph, {.view = texture.mip(0)}, paint, {}, bytes_of(pattern));
    graph.generate_mipmaps(texture);
  }
  device_.submit(graph).value();
}

/// The last set has no group: its textures are transients, which each draw lists.
void Renderer::create_groups() {
  constexpr BindingKind kTexture = BindingKind::combined_texture;
  const std::uint32_t table_size = bindless_ ? std::to_underlying(Pattern::count) : 0;
  layouts_ = {
      {{.kind = BindingKind::uniform_buffer, .dynamic_offset = true}},
      {{.kind = kTexture, .array_size = table_size, .table = bindless_}},
      {{.binding = 0, .kind = kTexture, .compares = true}, {.binding = 1, .kind = kTexture}}};
  const auto group = [&](std::size_t set, const Binding& binding) {
    return device_.create_bind_group({.bind = {binding}, .layout = layouts_[set]}).value();
  };
  view_group_ = group(0, view_of(Viewer::camera));

  std::vector<Binding> patterns;
  patterns.reserve(patterns_.size());
  for (const Texture& texture : patterns_) patterns.emplace_back(texture, tiling_);
  if (bindless_) {
    pattern_groups_ = {group(1, Binding::array(patterns))};
  } else {
    for (const Binding& pattern : patterns) pattern_groups_.push_back(group(1, pattern));
  }
}

/// Lets the fire burn for some seconds before the first frame.
void Renderer::light_embers() {
  upload_views({.time_step = 1.0F / 30}, {});
  Graph graph;
  for (int step = 0; step < 200; ++step) move_embers(graph);
  device_.submit(graph).value();
}

// ---- Once for each size ----

/// Passes are written in the order that they make sense in. Barriers, image layouts, bindings and
/// the memory of the textures between them are all left to `Device::compile`.
void Renderer::compile(const TextureShape& target) {
  Graph graph;
  target_ = graph.texture_slot("target", target);
  move_embers(graph);
  const TextureView shadows = draw_shadows(graph);
  const TextureView reflection =
      draw_world(graph, Viewer::mirror, halved(target.size), shadows, patterns_.front());
  const TextureView light = draw_world(graph, Viewer::camera, target.size, shadows, reflection);
  const TextureView bloom = draw_bloom(graph, light, target.size);
  cover(graph, {.view = target_, .load = Load::undefined}, tonemap_,
        {view_of(Viewer::camera), {light, smooth_}, {bloom, smooth_}});

  // The layout that the pipelines were made with, so that none is compiled a second time.
  program_ = device_.compile(graph, {.label = "frame", .layouts = Layouts::canonical}).value();
  target_shape_ = target;
}

void Renderer::move_embers(Graph& graph) const {
  graph.dispatch(move_embers_,
                 {.groups = {kEmberCount / 64}, .bind = {view_of(Viewer::camera), embers_}});
}

TextureView Renderer::draw_shadows(Graph& graph) const {
  TextureView shadows =
      graph.transient_texture("shadows", {.format = kDepthFormat, .size = {2048, 2048}});
  graph.begin_pass({.label = "shadows", .depth_stencil = {.view = shadows, .clear_depth = 1}});
  for (const Object& object : world_) {
    if (object.flat() || !object.material->opaque()) continue;
    draw_object(graph, object, Viewer::sun);
  }
  graph.end_pass();
  return shadows;
}

TextureView Renderer::draw_world(Graph& graph, Viewer viewer, Extent size,
                                 const TextureView& shadows, const TextureView& reflection) const {
  const auto transient = [&](std::string_view label, Format format, std::uint32_t samples) {
    return graph.transient_texture(label, {.format = format, .size = size, .samples = samples});
  };
  const auto draw_objects = [&](bool opaque) {
    for (const Object& object : world_) {
      if (object.material->opaque() != opaque) continue;
      if (viewer == Viewer::mirror && object.flat()) continue;
      draw_object(graph, object, viewer, {{shadows, shadow_test_}, {reflection, smooth_}});
    }
  };

  const std::string_view label = viewer == Viewer::mirror ? "reflection" : "light";
  TextureView light = transient(label, light_format_, 1);
  graph.begin_pass({.label = label,
                    .color = {{.view = transient("samples", light_format_, kSamples),
                               .clear = Color{},
                               .resolve = light,
                               .store = Store::discard}},
                    .depth_stencil = {.view = transient("depth", kDepthFormat, kSamples),
                                      .clear_depth = 1,
                                      .store = Store::discard}});
  draw_objects(true);
  graph.draw(backdrop_, {.count = 3, .bind = {view_of(viewer), {reflection, smooth_}}});
  draw_objects(false);
  graph.draw(
      sparks_,
      {.count = 4, .instances = kEmberCount, .vertices = {embers_}, .bind = {view_of(viewer)}});
  graph.end_pass();
  return light;
}

void Renderer::draw_object(Graph& graph, const Object& object, Viewer viewer,
                           const List<Binding>& bindings) const {
  const Material& material = *object.material;
  const ObjectConstants constants{.to_world = object.to_world,
                                  .color = material.color,
                                  .opacity = material.opacity,
                                  .metal = material.metal,
                                  .roughness = material.roughness,
                                  .glow = material.glow,
                                  .polish = material.polish,
                                  .spin = object.spin,
                                  .flutter = material.flutter,
                                  .repeats = material.repeats,
                                  .shading = std::to_underlying(material.shading),
                                  .pattern = std::to_underlying(material.pattern)};
  const Meshes::Part part = meshes_.parts[std::to_underlying(object.shape)];
  const RenderPipeline& pipeline = materials_.at(&material)[std::to_underlying(viewer)];
  const BindGroup& pattern = pattern_groups_[bindless_ ? 0 : constants.pattern];
  graph.draw(pipeline, {.count = part.count,
                        .first = part.first,
                        .vertices = {vertices_},
                        .indices = indices_,
                        .bind = bindings,
                        .push = bytes_of(constants),
                        .bind_groups = {{view_group_, view_of(viewer).offset()}, pattern}});
}

/// Blurs down through ever smaller textures, and then blends each into the one before.
TextureView Renderer::draw_bloom(Graph& graph, const TextureView& light, Extent size) const {
  std::vector<TextureView> levels{light};
  while (levels.size() <= 6) {
    size = halved(size);
    const TextureView smaller =
        graph.transient_texture("bloom", {.format = light_format_, .size = size});
    cover(graph, {.view = smaller, .load = Load::undefined}, bloom_down_,
          {{levels.back(), smooth_}}, bytes_of(1.0F));
    levels.push_back(smaller);
  }
  for (std::size_t level = levels.size() - 1; level > 1; --level) {
    graph.begin_pass({.label = "bloom", .color = {{.view = levels[level - 1]}}});
    graph.draw(bloom_up_, {.count = 3,
                           .bind = {{levels[level], smooth_}},
                           .push = bytes_of(0.75F),
                           .blend_constant = {0.65F, 0.65F, 0.65F, 0.65F}});
    graph.end_pass();
  }
  return levels[1];
}

// ---- Each frame ----

void Renderer::draw(const Texture& target, const Moment& moment) {
  if (target.shape() != target_shape_) compile(target.shape());
  upload_views(moment, target.shape().size);
  device_.submit(program_, {{target_, target}}).value();
}

Range Renderer::view_of(Viewer viewer) const {
  return views_.slice(std::to_underlying(viewer) * sizeof(View), sizeof(View));
}

/// The upload takes its turn on the queue, so frames that are still in flight keep their views.
void Renderer::upload_views(const Moment& moment, Extent size) {
  constexpr glm::vec3 kUp{0, 1, 0};
  constexpr glm::vec3 kCentre{0, 1.75F, 0};
  const float orbit = glm::radians(moment.orbit);
  const float height = glm::radians(moment.sun_height);
  const glm::vec3 eye{14.6F * std::sin(orbit), 3.4F, 14.6F * std::cos(orbit)};
  const glm::vec3 sun = normalize(glm::vec3{0.33F, std::tan(height), -0.944F});

  const float aspect = static_cast<float>(size.width) / static_cast<float>(size.height);
  glm::mat4 lens = glm::perspectiveRH_ZO(glm::radians(36.0F), aspect, 0.5F, 200.0F);
  lens[2][0] = -0.17F;  // Shifts the picture away from the panel.
  const glm::mat4 camera = lens * lookAt(eye, kCentre, kUp);
  const glm::mat4 shadow = glm::orthoRH_ZO(-8.0F, 8.0F, -8.0F, 8.0F, -10.0F, 10.0F) *
                           lookAt(kCentre, kCentre - sun, kUp);

  const auto view = [&](const glm::mat4& world_to_clip, glm::vec3 from) {
    return View{.world_to_clip = world_to_clip,
                .clip_to_world = inverse(world_to_clip),
                .world_to_shadow = shadow,
                .eye = from,
                .time = moment.time,
                .sun = sun,
                .time_step = moment.time_step,
                .zoom = {lens[0][0], lens[1][1]},
                .exposure = moment.exposure};
  };
  constexpr glm::vec3 kFlip{1, -1, 1};
  const std::array views{view(camera, eye), view(scale(camera, kFlip), eye * kFlip),
                         view(shadow, sun)};
  device_.upload(views_, bytes_of(views)).value();
}

}  // namespace scene
