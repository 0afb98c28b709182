#include "conformance/graphics/fixture.hpp"
#include "conformance/profiling/fixture.hpp"

namespace halyard::test {
namespace {

HALYARD_GRAPHICS_SUITE(ProfiledPasses);

TEST_P(ProfiledPasses, HaveAZoneEachInEveryMode) {
  SKIP_WITHOUT(capability::profiling);
  const Texture target = canvas();
  Graph graph;
  graph.begin_pass({.label = "under", .color = {{.view = target, .clear = Color{}}}});
  draw_quad(graph, pipeline(), {.color = kRed});
  graph.end_pass();
  graph.begin_pass({.label = "over", .color = {{.view = target}}});
  draw_quad(graph, pipeline(), {.box = column_at(1), .color = kGreen});
  draw_quad(graph, pipeline(), {.box = column_at(2), .color = kBlue});
  graph.end_pass();
  for (const ProfileMode mode : kProfileModes) {
    SCOPED_TRACE(name_of(mode));
    const Profiler profiler = must(device_.create_profiler({.mode = mode, .host_zones = false}));
    const Program program = must(device_.compile(graph, {.profiler = profiler}));
    const Profile found = profile_of(profiler, [&] { run(program); });
    const Zone under = zone_named(found, "under", ZoneKind::pass);
    const Zone over = zone_named(found, "over", ZoneKind::pass);
    EXPECT_EQ(under.command, 0U);
    EXPECT_EQ(over.command, 3U);
    EXPECT_LE(under.end, over.start);
    EXPECT_EQ(sketch_of(target), rows_of("RGBR"));
  }
}

TEST_P(ProfiledPasses, CountWhatTheyDraw) {
  SKIP_WITHOUT(capability::pipeline_statistics);
  const bool meshes = has(capability::mesh_shader);
  const Texture target = canvas();
  Graph graph;
  begin_clearing(graph, target);
  draw_quad(graph, pipeline(), {});
  draw_quad(graph, pipeline(), {.box = row_at(0)}, {.instances = 3});
  graph.end_pass();
  if (meshes) {
    begin_clearing(graph, target);
    graph.draw(pipeline({.mesh = shader("tiles")}),
               {.groups = {3, 2}, .bind = {graph.data(bytes_of(kGreen))}});
    graph.end_pass();
  }
  const Profiler profiler = must(device_.create_profiler({.statistics = true}));
  must(must(device_.submit(graph, {}, {.profiler = profiler})).wait());
  const std::vector<PipelineStatistics> statistics = must(profiler.collect()).statistics;
  ASSERT_EQ(statistics.size(), meshes ? 2U : 1U);
  EXPECT_EQ(statistics[0].vertices, 24U);
  EXPECT_EQ(statistics[0].primitives, 8U);
  // A device may shade a vertex twice, or once for instances that cannot differ, and may shade
  // pixels beside a triangle.
  EXPECT_GE(statistics[0].vertex_invocations, 12U);
  EXPECT_GE(statistics[0].fragment_invocations, 16U + 12);
  EXPECT_EQ(statistics[0].compute_invocations, 0U);
  if (meshes) {
    EXPECT_GE(statistics[1].fragment_invocations, 6U);
    EXPECT_EQ(statistics[1].vertices, 0U);
  }
}

}  // namespace
}  // namespace halyard::test
