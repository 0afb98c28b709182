// One-shot submissions that are long enough to be recorded in parts, by several threads.
#include <thread>

#include "conformance/graphics/fixture.hpp"

namespace halyard::test {
namespace {

HALYARD_GRAPHICS_SUITE(RecordThreads);

TEST_P(RecordThreads, KeepAChainOfDispatchesAndCopiesInOrder) {
  reopen({.record_threads = 4});
  const auto run_chain = [&](const Buffer& here, const Buffer& there) {
    Graph graph;
    std::uint32_t expected = 0;
    for (std::uint32_t step = 0; step < 250; ++step) {
      advance(graph, here, step);
      graph.copy(here, there);
      advance(graph, there, 1);
      graph.copy(there, here);
      expected = (((expected * 3) + step) * 3) + 1;
    }
    must(device_.submit(graph));
    EXPECT_EQ(words_in(here), Words{expected});
  };
  const Counters before = device_.counters();
  run_chain(zeroed("a", 4), zeroed("b", 4));
  EXPECT_EQ(device_.counters().dispatches - before.dispatches, 500);

  // The threads serve one of these, and the other is recorded without them.
  const std::jthread other(run_chain, zeroed("c", 4), zeroed("d", 4));
  run_chain(zeroed("e", 4), zeroed("f", 4));
}

TEST_P(RecordThreads, ClearAPassOnceAndKeepItsDrawsInOrder) {
  reopen({.record_threads = 4});
  const RenderPipeline show = pipeline({.vertex = shader("cover"), .fragment = shader("show")});
  const std::array inks{sketched("R"), sketched("G"), sketched("B"), sketched("Y")};
  const Sampler nearest = sampler();
  EXPECT_EQ(painted([&](Graph& graph) {
              // Each stretch of draws covers its own column and all that are to the right of it.
              for (std::uint32_t column = 0; column < 4; ++column) {
                graph.begin_scope("column");
                for (int draw = 0; draw < 600; ++draw) {
                  graph.draw(show, {.count = 3,
                                    .bind = {inks[column], nearest},
                                    .scissor = Scissor{column, 0, 4, 4}});
                }
                graph.end_scope();
              }
            }),
            rows_of("RGBY"));
}

TEST_P(RecordThreads, CountEveryDrawOfAnOcclusionQuery) {
  SKIP_WITHOUT(capability::precise_occlusion_queries);
  reopen({.record_threads = 4});
  const RenderPipeline show = pipeline({.vertex = shader("cover"), .fragment = shader("show")});
  const DrawDesc cover{.count = 3, .bind = {sketched("G"), sampler()}};
  const Buffer results = zeroed("results", 16);
  Graph graph;
  // The passes between the queries are cut, and those with a query are not.
  for (std::uint64_t pass = 0; pass < 4; ++pass) {
    begin_clearing(graph, canvas());
    if (pass % 2 == 0) graph.begin_occlusion_query(results.slice(4 * pass, 8), {.precise = true});
    for (std::uint32_t draw = 0; draw < 700 + pass; ++draw) graph.draw(show, cover);
    if (pass % 2 == 0) graph.end_occlusion_query();
    graph.end_pass();
  }
  run(graph);
  constexpr std::uint32_t kPixels = kCanvas.width * kCanvas.height;
  EXPECT_EQ(words_in(results), (Words{700 * kPixels, 0, 702 * kPixels, 0}));
}

}  // namespace
}  // namespace halyard::test
