#include "conformance/graphics/fixture.hpp"

namespace halyard::test {
namespace {

HALYARD_GRAPHICS_SUITE(GraphicsMeshes);

TEST_P(GraphicsMeshes, RunTheGroupsThatADrawOrABufferAsksFor) {
  SKIP_WITHOUT(capability::mesh_shader);
  const RenderPipeline tiles = pipeline({.mesh = shader("tiles")});
  const Buffer tint = holding("tint", std::vector{kGreen});
  const Buffer lists = holding("lists", Words{9, 4, 1, 1, 1, 3, 1});
  EXPECT_EQ(drawn(tiles, {.groups = {3, 2}, .bind = {tint}}), "GGG. GGG. .... ....");
  EXPECT_EQ(drawn(tiles, {.groups = {3, 0}, .bind = {tint}}), rows_of("...."));
  EXPECT_EQ(drawn(tiles, {.indirect = lists.slice(4), .indirect_count = 2, .bind = {tint}}),
            "GGGG G... G... ....");
}

TEST_P(GraphicsMeshes, TakeTheStateOfTheirPipelineAndShareNativeOnes) {
  SKIP_WITHOUT(capability::mesh_shader);
  const Texture depth = canvas(Format::depth32float);
  const auto tiles = [&](Cull cull, Compare compare) {
    return pipeline({.mesh = shader("tiles"),
                     .primitive = {.cull = cull},
                     .depth_stencil = {Format::depth32float, compare}});
  };
  const RenderPipeline seen = tiles(Cull::back, Compare::less);
  const std::uint64_t built = device_.counters().native_pipelines;
  const RenderPipeline culled = tiles(Cull::front, Compare::less);
  const RenderPipeline hidden = tiles(Cull::back, Compare::greater);
  if (has(capability::dynamic_cull_mode) && has(capability::dynamic_depth_compare)) {
    EXPECT_EQ(device_.counters().native_pipelines, built);
  }
  const auto draws = [&](Graph& graph) {
    graph.draw(seen, {.groups = {4, 2}, .bind = {graph.data(bytes_of(kGreen))}});
    graph.draw(culled, {.groups = {4, 4}, .bind = {graph.data(bytes_of(kRed))}});
    graph.draw(hidden, {.groups = {4, 4}, .bind = {graph.data(bytes_of(kRed))}});
    graph.draw(seen, {.groups = {1, 3}, .bind = {graph.data(bytes_of(kBlue))}});
  };
  EXPECT_EQ(painted(draws, {.view = depth, .clear_depth = 1.0F}), "BGGG BGGG B... ....");
}

TEST_P(GraphicsMeshes, LeaveTheVertexPipelinesAroundThemTheirTopologyAndInput) {
  SKIP_WITHOUT(capability::mesh_shader);
  const RenderPipeline points = pipeline({.vertex = shader("plain"),
                                          .vertex_buffers = {layout_of_vertex()},
                                          .primitive = {Topology::point_list}});
  const Buffer vertices =
      holding("vertices", std::vector<Vertex>{{point_at(0.5, 0.5)}, {point_at(1.5, 1.5)}});
  const auto draws = [&](Graph& graph) {
    graph.draw(points, {.count = 1, .vertices = {vertices}});
    graph.draw(pipeline({.mesh = shader("tiles")}),
               {.groups = {2, 2}, .bind = {graph.data(bytes_of(kRed))}});
    graph.draw(points, {.count = 1, .first = 1, .vertices = {vertices}});
  };
  EXPECT_EQ(painted(draws), "RR.. RW.. .... ....");
}

TEST_P(GraphicsMeshes, AreStartedByATaskShaderFromWhatWasComputed) {
  SKIP_WITHOUT(capability::task_shader);
  const RenderPipeline rows = pipeline({.task = shader("rows"), .mesh = shader("row_tiles")});
  EXPECT_EQ(rows.shaders().size(), 3U);
  const Buffer lengths = zeroed("lengths", 16);
  const Texture target = canvas();
  Graph graph;
  graph.dispatch(kernel("add_terms"), {.bind = {graph.data(bytes_of(Words{1, 4, 0, 2})), lengths}});
  begin_clearing(graph, target);
  graph.draw(rows, {.groups = {4}, .bind = {lengths}, .push = bytes_of(kBlue)});
  graph.end_pass();
  graph.fill(lengths, 0);
  run(graph);
  EXPECT_EQ(sketch_of(target), "B... BBBB .... BB..");
}

TEST_P(GraphicsMeshes, TakeATaskPayloadWithinTheLimits) {
  SKIP_WITHOUT(capability::task_shader);
  const auto with = [&](std::uint32_t payload, std::uint32_t shared) {
    return device_.create_render_pipeline(
        completed({.task = shader("laden"),
                   .mesh = shader("tiles"),
                   .constants = {{"payload_words", payload / 4}, {"shared_words", shared / 4}},
                   .build = Build::deferred}));
  };
  const std::uint32_t most = limits().max_task_payload;
  EXPECT_GE(most, 16384U);
  EXPECT_OK(with(16384, 4));
  EXPECT_ERROR(with(most + 4, 4), limit_exceeded, "max_task_payload", "payload_words", most + 4);
  EXPECT_ERROR(with(8, limits().max_mesh_memory - 4), limit_exceeded, "task payload",
               "max_mesh_memory", limits().max_mesh_memory + 4);
}

}  // namespace
}  // namespace halyard::test
