// Textures, render pipelines, passes and surfaces.
#include "checks.hpp"

namespace compatibility {
namespace {

using namespace halyard;

/// Red, green, blue and white.
constexpr Words kPhoto{0xFF0000FF, 0xFF00FF00, 0xFFFF0000, 0xFFFFFFFF};
constexpr TextureShape kShape{.format = Format::rgba8unorm,
                              .size = {.width = 2, .height = 2, .depth = 1},
                              .dimension = Dimension::d2,
                              .mips = 1,
                              .samples = 1};

Words texels_in(const Device& device, const TextureView& view) {
  Words texels{};
  must(device.read(view, writable_bytes_of(texels)));
  return texels;
}

void use_textures(const Device& device) {
  const Texture texture = must(device.create_texture(TextureDesc{.label = "layers",
                                                                 .format = Format::rgba8unorm,
                                                                 .size = Extent{2, 2, 2},
                                                                 .dimension = Dimension::d2_array,
                                                                 .mips = kAll,
                                                                 .samples = 1,
                                                                 .usage = TextureUsage::sampled,
                                                                 .data = {}}));
  check(texture.label() == "layers" && texture.shape().mips == 2);
  check(texture.usage() == TextureUsage::sampled);
  const TextureView last = texture.view(
      ViewDesc{.first_mip = 0, .mips = 1, .first_layer = 1, .layers = 1, .aspect = Aspect::all});
  must(device.upload(texture.layer(0), bytes_of(kPhoto)));

  const Buffer texels = holding(device, {});
  Graph graph;
  graph.copy(texture.mip(0).layer(0), last,
             TextureCopyDesc{
                 .label = "row", .from = Origin{.x = 0, .y = 1, .z = 0}, .to = {}, .size = {2, 1}});
  graph.copy(
      graph.data(bytes_of(7U)), TextureView(texture).layer(1).mip(0),
      TexelCopyDesc{
          .label = "one", .origin = {1, 1}, .size = {}, .row_pitch = 4, .rows_per_image = 1});
  graph.copy(last, texels);
  must(device.submit(graph));
  check(words_in(device, texels) == Words{kPhoto[2], kPhoto[3], 0, 7});
}

RenderPipeline use_a_pipeline(const Setting& setting) {
  const StencilFace counting{.compare = Compare::always,
                             .fail = StencilOp::keep,
                             .depth_fail = StencilOp::keep,
                             .pass = StencilOp::replace};
  const VertexAttribute position{.location = 0, .format = VertexFormat::float32x2, .offset = 0};
  const RenderPipelineDesc desc{
      .label = "tinting",
      .vertex = ShaderDesc{.bundle = setting.shaders, .entry = "place", .raw = {}},
      .task = {},
      .mesh = {},
      .fragment = {setting.shaders},
      .constants = {},
      .vertex_buffers = {VertexBufferLayout{
          .stride = 8, .attributes = {position}, .per_instance = false}},
      .primitive = PrimitiveState{.topology = Topology::triangle_list,
                                  .cull = Cull::back,
                                  .front_face = FrontFace::ccw,
                                  .restart = false,
                                  .polygon_mode = PolygonMode::fill,
                                  .depth_clamp = false},
      .targets = {ColorTarget{
          .format = Format::rgba8unorm,
          .color = Blend{.src = BlendFactor::constant, .dst = BlendFactor::one, .op = BlendOp::add},
          .alpha = {},
          .write_mask = WriteMask::red | WriteMask::green | WriteMask::blue}},
      .depth_stencil = DepthStencilState{.format = Format::depth24plus_stencil8,
                                         .compare = Compare::less,
                                         .write = true,
                                         .bias = DepthBias{.constant = 0, .slope = 0, .clamp = 0},
                                         .stencil_front = counting,
                                         .stencil_back = counting,
                                         .stencil_read_mask = 0xFF,
                                         .stencil_write_mask = 0xFF},
      .multisample = MultisampleState{.samples = 4, .mask = 0xF, .alpha_to_coverage = false},
      .build = Build::deferred,
      .baked = false};
  RenderPipeline pipeline = must(setting.device.create_render_pipeline(desc));
  check(!must(pipeline.poll()));
  must(pipeline.wait());
  check(pipeline.label() == "tinting" && pipeline.push_size() == 16);
  const RenderPipeline::Shader& last = pipeline.shaders().back();
  check(last.entry_point->name == "tint" && last.variant->symbol == "main");
  check(last.choice.passed_over.empty() && pipeline.bindings().size() == 2);
  check(pipeline.statistics().has_value() ==
        setting.device.info().has(capability::code_statistics));
  return pipeline;
}

void use_a_pass(const Device& device, const RenderPipeline& pipeline) {
  const Texture photo = must(
      device.create_texture({.format = kShape.format, .size = {2, 2}, .data = bytes_of(kPhoto)}));
  const Sampler sampler = must(device.create_sampler(SamplerDesc{.label = "nearest",
                                                                 .mag_filter = Filter::nearest,
                                                                 .min_filter = Filter::nearest,
                                                                 .mip_filter = Filter::nearest,
                                                                 .address_u = AddressMode::repeat,
                                                                 .address_v = AddressMode::repeat,
                                                                 .address_w = AddressMode::repeat,
                                                                 .min_lod = 0,
                                                                 .max_lod = 1,
                                                                 .anisotropy = 1,
                                                                 .compare = {}}));
  const std::array<Binding, 1> pictures{photo};
  constexpr std::array<float, 6> kCorners{-1, -1, 3, -1, -1, 3};
  constexpr std::array<std::uint16_t, 3> kOrder{0, 1, 2};
  constexpr std::array<float, 4> kWhite{1, 1, 1, 1};

  Graph graph;
  const TextureSlot frame = graph.texture_slot("frame", kShape);
  const auto sampled_four_times = [&](Format format) {
    return graph.transient_texture("samples", {.format = format, .size = {2, 2}, .samples = 4});
  };
  const ColorAttachment color{.view = sampled_four_times(kShape.format),
                              .clear = Color{.r = 0, .g = 0, .b = 0, .a = 1},
                              .resolve = frame,
                              .load = Load::undefined,
                              .store = Store::discard,
                              .slice = 0};
  const DepthStencilAttachment depth{.view = sampled_four_times(Format::depth24plus_stencil8),
                                     .clear_depth = 1,
                                     .clear_stencil = 0,
                                     .load = Load::undefined,
                                     .store = Store::discard,
                                     .read_only = false};
  graph.begin_pass(PassDesc{.label = "frame", .color = {color}, .depth_stencil = depth});
  const Viewport all{.x = 0, .y = 0, .width = 2, .height = 2, .min_depth = 0, .max_depth = 1};
  graph.draw(pipeline, DrawDesc{.label = "right column, without red",
                                .count = 3,
                                .instances = 1,
                                .first = 0,
                                .first_instance = 0,
                                .base_vertex = 0,
                                .groups = {},
                                .indirect = {},
                                .indirect_count = 1,
                                .vertices = {graph.data(bytes_of(kCorners))},
                                .indices = graph.data(bytes_of(kOrder)),
                                .index_format = IndexFormat::uint16,
                                .bind = {Binding::array(pictures), sampler},
                                .bind_group = {},
                                .push = bytes_of(kWhite),
                                .touches = {},
                                .viewport = all,
                                .scissor = Scissor{.x = 1, .y = 0, .width = 1, .height = 2},
                                .stencil_reference = 1,
                                .blend_constant = {0, 1, 1, 1}});
  graph.end_pass();
  const Texture picture = must(device.create_texture({.format = kShape.format, .size = {2, 2}}));
  must(device.submit(graph, {{frame, picture}}));
  check(texels_in(device, picture) == Words{0xFF000000, 0xFF00FF00, 0xFF000000, 0xFFFFFF00});
}

/// There is no window here, so this sees each call refuse.
void use_surfaces(const Device& device) {
  for (const NativeWindow& window :
       {NativeWindow(), NativeWindow(XlibWindow{.display = nullptr, .window = 0}),
        NativeWindow(XcbWindow{.connection = nullptr, .window = 0}),
        NativeWindow(WaylandWindow{.display = nullptr, .surface = nullptr}),
        NativeWindow(Win32Window{.instance = nullptr, .window = nullptr}),
        NativeWindow(MetalLayer{.layer = nullptr})}) {
    const SurfaceDesc desc{.label = "nowhere",
                           .window = window,
                           .size = {2, 2},
                           .format = Format::none,
                           .vsync = Vsync::mailbox,
                           .frames_in_flight = 2};
    check(fails(device.create_surface(desc), ErrorCode::invalid_argument));
  }
  const Surface none;
  none.resize({4, 4});
  none.set_vsync(Vsync::off);
  check(none.format() == Format::none && none.formats().empty() && none.vsync() == Vsync::on);
  check(fails(none.acquire(), ErrorCode::invalid_argument));
  check(fails(none.present(), ErrorCode::invalid_argument));
}

}  // namespace

void use_graphics(const Setting& setting) {
  use_textures(setting.device);
  use_a_pass(setting.device, use_a_pipeline(setting));
  use_surfaces(setting.device);
}

}  // namespace compatibility
