// Bad input about render pipelines, passes and draws.
#include <cmath>

#include "conformance/graphics/fixture.hpp"

namespace halyard::test {
namespace {

class GraphicsBadRendering : public GraphicsConformance {
 protected:
  /// What is said about `completed(desc)`, which has to name it.
  Result<RenderPipeline> created(RenderPipelineDesc desc) const {
    desc.label = "glass";
    desc.build = Build::deferred;
    auto result = device_.create_render_pipeline(completed(std::move(desc)));
    EXPECT_TRUE(result || Mention("glass").is_in(result.error().message)) << result.error().message;
    return result;
  }

  /// The same for an empty pass.
  Result<> begun(PassDesc desc) const {
    desc.label = "sky";
    Graph graph;
    graph.begin_pass(desc);
    graph.end_pass();
    return naming("sky", verdict_on(graph));
  }

  /// And for one draw, by default on a canvas.
  Result<> tried(const RenderPipeline& with, DrawDesc desc, PassDesc pass = {}) const {
    if (pass.color.empty()) pass.color = {{canvas()}};
    desc.label = "teapot";
    Graph graph;
    graph.begin_pass(pass);
    graph.draw(with, desc);
    graph.end_pass();
    return naming("teapot", verdict_on(graph));
  }

 private:
  static Result<> naming(const char* label, Result<> verdict) {
    EXPECT_TRUE(verdict || Mention(label).is_in(verdict.error().message))
        << verdict.error().message;
    return verdict;
  }
};
INSTANTIATE_TEST_SUITE_P(, GraphicsBadRendering, testing::ValuesIn(devices_under_test()),
                         device_suffix);

constexpr Quad kAnyQuad{};

TEST_P(GraphicsBadRendering, EachStageHasAnEntryPointOfItsOwnKindThatFitsTheNext) {
  EXPECT_ERROR(device_.create_render_pipeline({.fragment = shader("paint")}), invalid_argument,
               "vertex");
  EXPECT_ERROR(created({.vertex = {bundle_named("quad"), "cube"}}), not_found, "cube");
  EXPECT_ERROR(created({.vertex = {bundle_named("paint"), "paint"}}), invalid_argument, "paint",
               "vertex");
  EXPECT_ERROR(created({.vertex = shader("quad"), .mesh = shader("tiles")}), invalid_argument,
               "mesh");
  EXPECT_ERROR(created({.task = shader("rows")}), invalid_argument, "task");
  EXPECT_ERROR(created({.constants = {{"nope", 1}}}), not_found, "nope");
  EXPECT_ERROR(device_.create_kernel({.bundle = bundle_named("quad")}), invalid_argument, "quad");
  // Too few components, and another type.
  EXPECT_ERROR(created({.vertex = shader("cover")}), binding_mismatch, "color");
  EXPECT_ERROR(created({.fragment = shader("retuned")}), binding_mismatch, "first");
  EXPECT_ERROR(created({.primitive = {Topology::point_list}}), binding_mismatch, "point");
}

TEST_P(GraphicsBadRendering, VertexBuffersGiveEachInputOnceAndAreAligned) {
  using V = VertexFormat;
  const auto with = [&](std::vector<VertexBufferLayout> layouts) {
    return created({.vertex = shader("plain"), .vertex_buffers = std::move(layouts)});
  };
  const VertexAttribute position{0, V::float32x2};
  EXPECT_ERROR(with({{8, {position}}}), binding_mismatch, "tint");
  EXPECT_ERROR(with({{12, {position, {1, V::uint32, 8}}}}), binding_mismatch, "tint", "uint32");
  EXPECT_ERROR(with({layout_of_vertex(), {8, {position}}}), invalid_argument, "location");
  EXPECT_ERROR(with({{12, {position, {1, V::none, 8}}}}), invalid_argument, "format");
  EXPECT_ERROR(with({{16, {position, {1, V::float32, 10}}}}), misaligned, 10);
  EXPECT_ERROR(with({{14, {position, {1, V::float32, 8}}}}), misaligned, 14);
  EXPECT_ERROR(with({{12, {position, {1, V::float32x2, 8}}}}), out_of_range, 12);
  EXPECT_ERROR(with({{0, {position, {1, V::float32x2, 0xFFFFFFFC}}}}), out_of_range, 0xFFFFFFFC);
  EXPECT_ERROR(with({{2052, {position, {1, V::float32}}}}), limit_exceeded, 2052, 2048);
  const std::uint32_t locations = limits().max_vertex_attributes;
  EXPECT_ERROR(with({layout_of_vertex(), {4, {{locations, V::float32}}}}), limit_exceeded,
               locations);
  std::vector<VertexBufferLayout> many(limits().max_vertex_buffers + 1);
  many[0] = layout_of_vertex();
  EXPECT_ERROR(with(many), limit_exceeded, "max_vertex_buffers");
}

TEST_P(GraphicsBadRendering, TargetsSuitTheirOutputsAndTheirState) {
  const Format depth = Format::depth32float;
  EXPECT_ERROR(created({.targets = {{Format::none}}}), invalid_argument, "no colour target");
  EXPECT_ERROR(created({.targets = {{depth}}}), invalid_argument, "depth32float");
  EXPECT_ERROR(created({.targets = {{Format::bc1_rgba_unorm}}}), unsupported, "bc1-rgba-unorm");
  EXPECT_ERROR(created({.targets = {{Format::r32uint}}}), binding_mismatch, "r32uint");
  EXPECT_ERROR(created({.fragment = shader("write_uint"),
                        .targets = {{Format::r32uint, {BlendFactor::one, BlendFactor::one}}}}),
               unsupported, "r32uint", "blend");
  const std::vector many(limits().max_color_targets + 1, ColorTarget{Format::r8unorm});
  EXPECT_ERROR(created({.targets = many}), limit_exceeded, "max_color_targets");
  EXPECT_ERROR(created({.depth_stencil = {Format::r32float}}), invalid_argument, "r32float");
  EXPECT_ERROR(created({.depth_stencil = {.write = true}}), invalid_argument, "depth");
  EXPECT_ERROR(created({.depth_stencil = {.format = depth, .stencil_back = {Compare::less}}}),
               invalid_argument, "stencil");
  EXPECT_ERROR(created({.depth_stencil = {.format = depth, .bias = {NAN}}}), invalid_argument,
               "bias");
  EXPECT_ERROR(created({.multisample = {3}}), invalid_argument, 3);
  EXPECT_ERROR(created({.multisample = {260}}), invalid_argument, 260);
}

TEST_P(GraphicsBadRendering, AFragmentShaderWritesToNoTargetThatTheDeviceCannotHave) {
  EntryPoint fragment = *must(bundle_named("paint").find("paint"));
  fragment.outputs.back().location = limits().max_color_targets;
  RenderPipelineDesc desc = completed({});
  desc.fragment = {.raw = fragment};
  EXPECT_ERROR(device_.create_render_pipeline(desc), limit_exceeded, "max_color_targets",
               limits().max_color_targets + 1);
}

TEST_P(GraphicsBadRendering, NoStateIsOutsideItsEnumeration) {
  using Desc = RenderPipelineDesc;
  // clang-format off
  const std::vector<void (*)(Desc&)> mistakes{
      [](Desc& d) { d.primitive.topology = Topology{99}; },
      [](Desc& d) { d.primitive.cull = Cull{99}; },
      [](Desc& d) { d.primitive.front_face = FrontFace{99}; },
      [](Desc& d) { d.primitive.polygon_mode = PolygonMode{99}; },
      [](Desc& d) { d.targets[0].color.src = BlendFactor{99}; },
      [](Desc& d) { d.targets[0].alpha.dst = BlendFactor{99}; },
      [](Desc& d) { d.targets[0].alpha.op = BlendOp{99}; },
      [](Desc& d) { d.targets[0].write_mask = WriteMask{99}; },
      [](Desc& d) { d.depth_stencil.compare = Compare{99}; },
      [](Desc& d) { d.depth_stencil.stencil_front.compare = Compare{99}; },
      [](Desc& d) { d.depth_stencil.stencil_back.depth_fail = StencilOp{99}; },
  };
  // clang-format on
  for (std::size_t i = 0; i < mistakes.size(); ++i) {
    Desc desc = completed({.depth_stencil = {Format::depth24plus_stencil8}});
    mistakes[i](desc);
    EXPECT_ERROR(created(desc), invalid_argument, 99) << "mistake " << i;
  }
}

TEST_P(GraphicsBadRendering, WhatNeedsACapabilityIsRefusedWithoutIt) {
  reopen({.disable = {"mesh-shader", "wireframe", "depth-clamp", "depth-bias-clamp",
                      "independent-blend", "first-instance", "fragment-stores", "vertex-stores",
                      "texture-1d", "cube-arrays", "texture-views", "multisampled-copy",
                      "depth-stencil-copy", "bgra-vertices"}});
  const Format usual = Format::rgba8unorm;
  EXPECT_ERROR(created({.mesh = shader("tiles")}), unsupported, "mesh-shader");
  EXPECT_ERROR(created({.primitive = {.polygon_mode = PolygonMode::line}}), unsupported,
               "wireframe");
  EXPECT_ERROR(created({.primitive = {.depth_clamp = true}}), unsupported, "depth-clamp");
  EXPECT_ERROR(created({.depth_stencil = {.format = Format::depth32float, .bias = {1, 1, 1}}}),
               unsupported, "depth-bias-clamp");
  EXPECT_ERROR(created({.fragment = shader("paint_three"),
                        .targets = {{usual}, {usual, {BlendFactor::dst}}}}),
               unsupported, "independent-blend");
  EXPECT_ERROR(created({.vertex_buffers = {{4, {{0, VertexFormat::unorm8x4_bgra}}}}}), unsupported,
               "bgra-vertices");
  EXPECT_ERROR(created({.fragment = shader("tally")}), unsupported, "fragment-stores");
  EXPECT_ERROR(created({.vertex = shader("note"), .fragment = shader("facing")}), unsupported,
               "vertex-stores");
  EXPECT_ERROR(tried(pipeline(), {.count = 6, .first_instance = 1, .push = bytes_of(kAnyQuad)}),
               unsupported, "first-instance");
  EXPECT_ERROR(device_.create_texture({.format = usual, .dimension = Dimension::d1}), unsupported,
               "texture-1d");
  EXPECT_ERROR(device_.create_texture({"cubes", usual, {1, 1, 6}, Dimension::cube_array}),
               unsupported, "cube-arrays");
  const Texture layers = texture({"layers", usual, {1, 1, 2}, Dimension::d2_array});
  EXPECT_ERROR(tried(pipeline({.vertex = shader("cover"), .fragment = shader("show")}),
                     {.count = 3, .bind = {layers.layer(1), sampler()}}),
               unsupported, "texture-views");
  EXPECT_ERROR(device_.upload(canvas(Format::depth32float), bytes_of(Words(16))), unsupported,
               "depth-stencil-copy");
  Graph graph;
  graph.copy(canvas(usual, 4), canvas(usual, 4));
  EXPECT_ERROR(verdict_on(graph), unsupported, "multisampled-copy");
  const Format both = Format::depth32float_stencil8;
  if (!device_.info().support(both).target) return;
  graph.clear();
  graph.copy(canvas(both).view({.aspect = Aspect::depth}),
             canvas(both).view({.aspect = Aspect::depth}));
  EXPECT_ERROR(verdict_on(graph), unsupported, "depth-stencil-copy");
}

TEST_P(GraphicsBadRendering, OnlyDrawsAreInsideAPassAndNoneOutside) {
  const Buffer buffer = zeroed("buffer", 64);
  const std::vector<std::function<void(Graph&)>> intruders{
      [&](Graph& graph) { graph.fill(buffer, 0); },
      [&](Graph& graph) { graph.copy(buffer.slice(0, 4), buffer.slice(4, 4)); },
      [&](Graph& graph) { graph.copy(buffer, canvas()); },
      [&](Graph& graph) { graph.copy(canvas(), buffer); },
      [&](Graph& graph) { graph.copy(canvas(), canvas()); },
      [&](Graph& graph) { graph.dispatch(kernel("idle"), {}); },
      [&](Graph& graph) { begin_clearing(graph, canvas()); }};
  Graph graph;
  for (const auto& intrude : intruders) {
    graph.begin_pass({.label = "sky", .color = {{canvas()}}});
    EXPECT_ERROR(verdict_on(graph), invalid_argument, "sky");
    intrude(graph);
    graph.end_pass();
    EXPECT_ERROR(verdict_on(graph), invalid_argument, "pass");
    graph.clear();
  }
  graph.end_pass();
  EXPECT_ERROR(verdict_on(graph), invalid_argument, "pass");
  graph.clear();
  draw_quad(graph, pipeline(), {}, {.label = "stray"});
  EXPECT_ERROR(verdict_on(graph), invalid_argument, "stray", "pass");
}

TEST_P(GraphicsBadRendering, APassHasTargetsThatGoTogether) {
  const Texture image = canvas();
  const Texture depth = canvas(Format::depth32float);
  const Texture samples = canvas(Format::rgba8unorm, 4);
  const Texture layers = texture({"layers", Format::rgba8unorm, {4, 4, 2}, Dimension::d2_array});
  const Texture volume =
      texture({"volume", Format::rgba8unorm, {4, 4, 2}, Dimension::d3, 2, 1, TextureUsage::target});
  const Texture photo = texture({.label = "photo",
                                 .format = Format::rgba8unorm,
                                 .size = kCanvas,
                                 .usage = TextureUsage::sampled});
  EXPECT_ERROR(begun({}), invalid_argument, "target");
  EXPECT_ERROR(begun({.color = {{image}, {.clear = Color{}}}}), invalid_argument, "empty");
  EXPECT_ERROR(begun({.color = {{}, {}}}), invalid_argument, "no target");
  EXPECT_ERROR(begun({.color = {{depth}}}), invalid_argument, "depth32float");
  EXPECT_ERROR(begun({.depth_stencil = {image}}), invalid_argument, "rgba8unorm");
  EXPECT_ERROR(begun({.color = {{photo}}}), binding_mismatch, "photo", "target");
  EXPECT_ERROR(begun({.color = {{layers}}}), invalid_argument, "layers");
  EXPECT_ERROR(begun({.color = {{.view = volume.mip(1), .slice = 1}}}), out_of_range, "volume");
  EXPECT_ERROR(begun({.color = {{.view = image, .slice = 1}}}), out_of_range, "canvas");
  EXPECT_ERROR(begun({.color = {{image}, {sketched("R")}}}), invalid_argument, "sketch");
  EXPECT_ERROR(begun({.color = {{samples}}, .depth_stencil = {depth}}), invalid_argument,
               "samples");
  EXPECT_ERROR(begun({.color = {{image}, {image}}}), overlap, "canvas");
  EXPECT_ERROR(begun({.color = {{.view = image, .load = Load{9}}}}), invalid_argument, 9);
  std::vector<ColorAttachment> many(limits().max_color_targets + 1);
  for (ColorAttachment& each : many) each.view = canvas();
  EXPECT_ERROR(begun({.color = many}), limit_exceeded);

  const auto resolved = [&](const TextureView& from, const TextureView& to) {
    return begun({.color = {{.view = from, .resolve = to}}});
  };
  EXPECT_ERROR(resolved(image, canvas()), invalid_argument, "sample");
  EXPECT_ERROR(resolved(samples, canvas(Format::rgba8unorm, 4)), invalid_argument, "sample");
  EXPECT_ERROR(resolved(samples, canvas(Format::rg8unorm)), invalid_argument, "rg8unorm");
  EXPECT_ERROR(resolved(samples, sketched("R")), invalid_argument, "sketch");
  EXPECT_ERROR(resolved(samples, photo), binding_mismatch, "photo");
  if ((support(Format::r8uint).samples & 4) != 0) {
    EXPECT_ERROR(resolved(canvas(Format::r8uint, 4), canvas(Format::r8uint)), invalid_argument,
                 "r8uint");
  }

  EXPECT_ERROR(begun({.depth_stencil = {depth, 1.5F}}), invalid_argument, "1.5");
  EXPECT_ERROR(begun({.depth_stencil = {depth, NAN}}), invalid_argument, "nan");
  EXPECT_ERROR(begun({.depth_stencil = {.view = depth, .clear_stencil = 1}}), invalid_argument,
               "stencil");
  EXPECT_ERROR(begun({.depth_stencil = {.view = depth, .clear_depth = 1.0F, .read_only = true}}),
               invalid_argument, "read");
}

TEST_P(GraphicsBadRendering, ADrawsPipelineFitsItsPass) {
  const DrawDesc quad{.count = 6, .push = bytes_of(kAnyQuad)};
  const Format both = Format::depth24plus_stencil8;
  EXPECT_ERROR(tried({}, quad), invalid_argument, "empty");
  EXPECT_ERROR(tried(pipeline(), quad, {.color = {{canvas(Format::rg8unorm)}}}), binding_mismatch,
               "rg8unorm", "rgba8unorm");
  EXPECT_ERROR(tried(pipeline(), quad, {.color = {{canvas()}, {canvas()}}}), binding_mismatch);
  EXPECT_ERROR(tried(pipeline(), quad, {.depth_stencil = {canvas(both)}}), binding_mismatch,
               "depth24plus-stencil8");
  EXPECT_ERROR(tried(must(created({.multisample = {4}})), quad), binding_mismatch, "samples");
  const PassDesc read_only{.depth_stencil = {.view = canvas(both), .read_only = true}};
  for (const DepthStencilState& writes :
       {DepthStencilState{.format = both, .write = true},
        DepthStencilState{.format = both, .stencil_back = {.pass = StencilOp::zero}}}) {
    EXPECT_ERROR(tried(must(created({.depth_stencil = writes})), quad, read_only), binding_mismatch,
                 "read");
  }
  EXPECT_ERROR(tried(pipeline(), {.count = 6}), binding_mismatch, "push");
  EXPECT_ERROR(tried(pipeline(), {.count = 6, .bind = {canvas()}, .push = quad.push}),
               binding_mismatch);
}

TEST_P(GraphicsBadRendering, ADrawStaysInsideItsBuffers) {
  const RenderPipeline grid =
      must(created({.vertex = shader("grid"),
                    .vertex_buffers = {{8, {{0, VertexFormat::uint32}}},
                                       {4, {{1, VertexFormat::uint32}}, true}}}));
  const Buffer columns = zeroed("columns", 20);
  const Buffer rows = zeroed("rows", 8);
  const Buffer lists = zeroed("lists", 32);
  const auto with = [&](DrawDesc desc) {
    if (desc.vertices.empty()) desc.vertices = {columns, rows};
    return tried(grid, desc);
  };
  EXPECT_OK(with({.count = 3, .instances = 2}));
  EXPECT_ERROR(with({.count = 3, .vertices = {columns}}), binding_mismatch, 1, 2);
  EXPECT_ERROR(with({.count = 3, .vertices = {columns, {}}}), invalid_argument, "empty");
  EXPECT_ERROR(with({.count = 1, .vertices = {columns.slice(2), rows}}), misaligned, "columns", 2);
  EXPECT_ERROR(with({.count = 3, .first = 1}), out_of_range, "columns");
  EXPECT_ERROR(with({.count = 2, .first = kAll}), out_of_range);
  EXPECT_ERROR(with({.count = 3, .instances = 3}), out_of_range, "rows");
  EXPECT_ERROR(with({.count = 3, .instances = 3, .indices = lists}), out_of_range, "rows");
  EXPECT_ERROR(with({.count = 8, .first = 1, .indices = lists}), out_of_range, "lists");
  EXPECT_ERROR(with({.count = 0x40000001, .indices = lists}), out_of_range, "lists");
  EXPECT_ERROR(with({.count = 1, .indices = lists.slice(2)}), misaligned, "lists", 2);
  EXPECT_ERROR(with({.count = 1, .indices = lists, .index_format = IndexFormat{9}}),
               invalid_argument, 9);
  EXPECT_ERROR(with({.indirect = lists.slice(2)}), misaligned, "lists", 2);
  EXPECT_ERROR(with({.indirect = lists, .indirect_count = 3}), out_of_range, "lists");
  EXPECT_ERROR(with({.indirect = lists, .indirect_count = 2, .indices = rows}), out_of_range,
               "lists");
  for (const Viewport& viewport :
       {Viewport{0, 0, 4, -4}, Viewport{NAN, 0, 4, 4}, Viewport{0, 0, 1e9, 4},
        Viewport{0, -1e9, 4, 4}, Viewport{0, 0, 4, 4, 0, 2}, Viewport{0, 0, 4, 4, -1, 1}}) {
    EXPECT_ERROR(with({.count = 3, .viewport = viewport}), out_of_range, "viewport");
  }
  EXPECT_ERROR(with({.groups = {2}}), invalid_argument, "groups");
}

TEST_P(GraphicsBadRendering, AMeshPipelineTakesGroupsWithinTheLimitsAndNoVertices) {
  SKIP_WITHOUT(capability::mesh_shader);
  EXPECT_ERROR(created({.mesh = shader("tiles"), .vertex_buffers = {layout_of_vertex()}}),
               invalid_argument, "vertex");
  const RenderPipeline tiles = must(created({.mesh = shader("tiles")}));
  const Buffer tint = zeroed("tint", 16);
  const std::uint32_t most = limits().max_mesh_groups;
  EXPECT_ERROR(tried(tiles, {.groups = {1, most + 1}, .bind = {tint}}), limit_exceeded, most);
  EXPECT_ERROR(tried(tiles, {.groups = {most, most, most}, .bind = {tint}}), limit_exceeded,
               limits().max_mesh_total_groups);
  EXPECT_ERROR(tried(tiles, {.count = 3, .bind = {tint}}), invalid_argument, "mesh");
  EXPECT_ERROR(tried(tiles, {.indices = tint, .bind = {tint}}), invalid_argument, "mesh");
  EXPECT_ERROR(tried(tiles, {.instances = 2, .bind = {tint}}), invalid_argument, "instances");
}

TEST_P(GraphicsBadRendering, APassDoesNotReadWhatItWrites) {
  const Texture image = canvas();
  const Texture depth = canvas(Format::depth32float);
  const auto sampling = [&](const Texture& source, const PassDesc& pass) {
    Graph graph;
    graph.begin_pass(pass);
    graph.draw(must(created({.vertex = shader("cover"),
                             .fragment = shader("show"),
                             .depth_stencil = {pass.depth_stencil.view ? depth.shape().format
                                                                       : Format::none}})),
               {.count = 3, .bind = {source, sampler()}});
    graph.end_pass();
    return verdict_on(graph);
  };
  EXPECT_ERROR(sampling(image, {.color = {{image}}}), overlap, "canvas");
  EXPECT_ERROR(sampling(depth, {.color = {{image}}, .depth_stencil = {depth}}), overlap, "canvas");

  if (!has(capability::fragment_stores)) return;
  const Buffer count = zeroed("count", 16);
  const Texture places = texture({.format = Format::r32uint, .usage = TextureUsage::storage});
  Graph graph;
  begin_clearing(graph, image);
  draw_quad(graph, must(created({.fragment = shader("tally")})), {}, {.bind = {count, places}});
  graph.draw(pipeline(), {.indirect = count, .push = bytes_of(kAnyQuad)});
  graph.end_pass();
  EXPECT_ERROR(verdict_on(graph), overlap, "count");
}

}  // namespace
}  // namespace halyard::test
