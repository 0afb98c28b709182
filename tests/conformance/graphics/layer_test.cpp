// Passes that draw to several layers.
#include "conformance/graphics/fixture.hpp"

namespace halyard::test {
namespace {

class GraphicsLayers : public GraphicsConformance {
 protected:
  Texture layers_of(Format format, std::uint32_t count,
                    Dimension dimension = Dimension::d2_array) const {
    return texture({"layers", format, {1, 1, count}, dimension});
  }

  Result<> tried(const PassDesc& pass, const RenderPipeline& with = {}) const {
    Graph graph;
    graph.begin_pass(pass);
    if (with) graph.draw(with, {.count = 3});
    graph.end_pass();
    return verdict_on(graph);
  }
};
INSTANTIATE_TEST_SUITE_P(, GraphicsLayers, testing::ValuesIn(devices_under_test()), device_suffix);

constexpr DepthStencilState kNearerWins{Format::depth32float, Compare::less, true};

TEST_P(GraphicsLayers, AVertexShaderChoosesAmongThem) {
  SKIP_WITHOUT(capability::layered_rendering);
  const Texture faces = layers_of(Format::rgba8unorm, 6, Dimension::cube);
  const Texture depths = layers_of(Format::depth32float, 4);
  Graph graph;
  graph.begin_pass({.color = {{faces.view({.first_layer = 1, .layers = 4}), Color{1, 1, 1, 1}}},
                    .depth_stencil = {depths, 1.0F},
                    .layers = 4});
  graph.draw(pipeline({.vertex = shader("by_layer"), .depth_stencil = kNearerWins}),
             {.count = 3, .instances = 3});
  graph.end_pass();
  run(graph);
  EXPECT_EQ(sketch_of(faces), ". R G B W .");
  EXPECT_EQ(numbers_from(words_of(depths), Numeric::floating), (Numbers{0.25, 0.25, 0.25, 1}));
}

TEST_P(GraphicsLayers, EachDrawGoesToEveryView) {
  SKIP_WITHOUT(capability::multiview);
  const Texture eyes = layers_of(Format::rgba8unorm, 6);
  Graph graph;
  for (const auto& [first, views] : {std::pair(0U, 2U), std::pair(3U, 3U)}) {
    const TextureView depths = graph.transient_texture(
        "depths", {Format::depth32float, {1, 1, views}, Dimension::d2_array});
    graph.begin_pass({.color = {{eyes.view({.first_layer = first, .layers = views})}},
                      .depth_stencil = {depths, 1.0F},
                      .views = views});
    graph.draw(
        pipeline({.vertex = shader("by_view"), .depth_stencil = kNearerWins, .views = views}),
        {.count = 3});
    graph.end_pass();
  }
  run(graph);
  EXPECT_EQ(sketch_of(eyes), "R G . R G B");
}

TEST_P(GraphicsLayers, AgreeBetweenAPassItsTargetsAndItsPipelines) {
  SKIP_WITHOUT(capability::layered_rendering);
  SKIP_WITHOUT(capability::multiview);
  const Texture three = layers_of(Format::rgba8unorm, 3);
  const TextureView two = three.view({.layers = 2});
  EXPECT_ERROR(tried({.color = {{three}}, .layers = 2}), invalid_argument, "layers", 3, 2);
  EXPECT_ERROR(tried({.color = {{canvas()}}, .views = 2}), invalid_argument, "canvas", 1, 2);
  EXPECT_ERROR(tried({.color = {{canvas()}}, .layers = 0}), invalid_argument, "0 layers");
  EXPECT_ERROR(tried({.color = {{two}}, .layers = 2, .views = 2}), invalid_argument, "views");
  EXPECT_ERROR(tried({.color = {{two}, {three.view({.first_layer = 1})}}, .layers = 2}), overlap,
               "layers");
  EXPECT_ERROR(tried({.color = {{two}}, .views = 2}, pipeline({.vertex = shader("by_view")})),
               binding_mismatch, "2 views");
  Graph graph;
  graph.begin_pass({.color = {{two}}, .views = 2});
  graph.begin_occlusion_query(zeroed("visible", 8));
  EXPECT_ERROR(verdict_on(graph), unsupported, "views", "query");
  const std::uint32_t too_many = limits().max_views + 1;
  EXPECT_ERROR(tried({.color = {{layers_of(Format::r8unorm, too_many)}}, .views = too_many}),
               limit_exceeded, "max_views");
  const auto created = [&](RenderPipelineDesc desc) {
    return device_.create_render_pipeline(completed(std::move(desc)));
  };
  EXPECT_ERROR(created({.views = too_many}), limit_exceeded, "max_views");
  EXPECT_ERROR(created({.vertex = shader("by_layer"), .views = 2}), invalid_argument, "layer");
  if (has(capability::mesh_shader)) {
    EXPECT_ERROR(created({.mesh = shader("tiles"), .views = 2}), unsupported, "mesh");
  }
}

TEST_P(GraphicsLayers, NeedCapabilities) {
  reopen({.disable = {"layered-rendering", "multiview"}});
  EXPECT_ERROR(tried({.color = {{layers_of(Format::r8unorm, 2)}}, .layers = 2}), unsupported,
               "layered-rendering");
  EXPECT_ERROR(device_.create_render_pipeline(completed({.vertex = shader("by_layer")})),
               unsupported, "layered-rendering");
  EXPECT_ERROR(device_.create_render_pipeline(completed({.views = 2})), unsupported, "multiview");
  Graph graph;
  graph.begin_pass({.color = {{graph.transient_texture("eye", {Format::r8unorm})}}, .views = 1});
  graph.end_pass();
  EXPECT_ERROR(device_.submit(graph), unsupported, "multiview");
}

}  // namespace
}  // namespace halyard::test
