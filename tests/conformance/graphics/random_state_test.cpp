// Random states, drawn in a random order, give the same pixels however much of them is dynamic.
#include "conformance/graphics/scene.hpp"

namespace halyard::test {
namespace {

class GraphicsRandomStates : public GraphicsConformance {
 protected:
  struct Picture {
    Octets colors;
    Numbers depths;  ///< This and the next are empty with several samples.
    Numbers stencils;
  };

  Picture picture_of(const Scene& scene, const std::vector<RenderPipeline>& pipelines,
                     bool compiled) {
    const std::uint32_t samples = scene.states[0].multisample.samples;
    const auto target = [&](Format format, std::uint32_t count) {
      return texture({.format = format, .size = Scene::kSize, .samples = count});
    };
    const Texture colors = target(Format::rgba8unorm, 1);
    const Texture tests = target(Scene::kDepthStencil, samples);
    const ColorAttachment kept =
        samples == 1
            ? ColorAttachment{colors}
            : ColorAttachment{.view = target(Format::rgba8unorm, samples), .resolve = colors};
    const auto [r, g, b, a] = Scene::kClearColor;
    Graph graph;
    graph.begin_pass({.color = {{kept.view, Color{r, g, b, a}, kept.resolve}},
                      .depth_stencil = {tests, Scene::kClearDepth, Scene::kClearStencil}});
    for (const Scene::Draw& draw : scene.draws) {
      record(graph, scene, draw, pipelines[draw.state]);
      if (!draw.ends_pass) continue;
      graph.end_pass();
      graph.begin_pass({.color = {kept}, .depth_stencil = {tests}});
    }
    graph.end_pass();
    compiled ? run(must(device_.compile(graph))) : Conformance::run(graph);
    if (samples > 1) return {octets_of(colors)};
    return {octets_of(colors), depths_of(tests), stencils_of(tests)};
  }

  static void expect_as_worked_out(const Picture& picture, const Scene& scene) {
    const std::vector<ScenePixel> pixels = pixels_of(scene);
    for (std::size_t i = 0; i < pixels.size(); ++i) {
      SCOPED_TRACE("pixel " + std::to_string(i));
      ASSERT_EQ(picture.stencils[i], pixels[i].stencil);
      ASSERT_NEAR(picture.depths[i], pixels[i].depth, 1e-4);
      for (std::size_t part = 0; part < 4; ++part) {
        ASSERT_NEAR(picture.colors[4 * i + part] / 255.0, pixels[i].color[part],
                    pixels[i].error + 1e-4);
      }
    }
  }

  /// Draws a scene with nothing dynamic, with all that can be, and with two random subsets.
  void check_scene(std::uint32_t seed, std::uint32_t samples) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    run_only_once();
    Dice dice(seed);
    const Scene scene = random_scene(dice, device_.info(), samples);
    std::vector<std::vector<std::string>> subsets{{"dynamic-state"}, {}, {}, {}};
    // The last two are each other's opposites, so every piece is tried both ways.
    for (const std::string_view piece : capability::dynamic_state) {
      subsets[2 + dice.below(2)].emplace_back(piece);
    }
    std::optional<Picture> first;
    for (const std::vector<std::string>& disabled : subsets) {
      SCOPED_TRACE("without " + testing::PrintToString(disabled));
      reopen({.disable = disabled});
      std::vector<RenderPipeline> pipelines;
      pipelines.reserve(scene.states.size());
      for (const RenderPipelineDesc& state : scene.states) {
        pipelines.push_back(must(device_.create_render_pipeline(state)));
      }
      for (const bool compiled : {false, true}) {
        const Picture picture = picture_of(scene, pipelines, compiled);
        if (!first && samples == 1) expect_as_worked_out(picture, scene);
        if (!first) first = picture;
        EXPECT_SAME(picture.colors, first->colors);
        EXPECT_SAME(picture.depths, first->depths);
        EXPECT_SAME(picture.stencils, first->stencils);
      }
    }
  }
};
INSTANTIATE_TEST_SUITE_P(, GraphicsRandomStates, testing::ValuesIn(devices_under_test()),
                         device_suffix);

TEST_P(GraphicsRandomStates, GiveThePixelsWorkedOutOnTheHost) {
  for (const std::uint32_t seed : {0, 1}) check_scene(first_seed() + seed, 1);
}

TEST_P(GraphicsRandomStates, GiveTheSamePixelsWithSeveralSamples) {
  check_scene(first_seed() + 2, 4);
}

}  // namespace
}  // namespace halyard::test
