#include "conformance/conformance.hpp"

namespace halyard::test {
namespace {

/// For shaders without `readonly` or `writeonly`. Validation has an analysis of its own, and must
/// find no hazard where Halyard's has left a barrier out.
HALYARD_CONFORMANCE_SUITE(ProvenAccess);

Words doubled(Words words) {
  for (std::uint32_t& word : words) word *= 2;
  return words;
}

TEST_P(ProvenAccess, ReadersOfOneBufferNeedNoBarrier) {
  const Kernel twice = kernel("unqualified");
  const Words words = random_words(kGroupSize, 1);
  const Buffer source = holding("source", words);
  const Buffer first = zeroed("first", source.size());
  const Buffer second = zeroed("second", source.size());
  Graph graph;
  graph.dispatch(twice, {.bind = {source, first}});
  graph.dispatch(twice, {.bind = {source, second}});
  const Program program = must(device_.compile(graph));
  run(program);
  run(graph);
  EXPECT_EQ(program.counters().barriers, 0U);
  EXPECT_SAME(words_in(first), doubled(words));
  EXPECT_SAME(words_in(second), doubled(words));
}

TEST_P(ProvenAccess, AWriterIsOrderedAgainstReadersAndWriters) {
  const Kernel twice = kernel("unqualified");
  const Words words = random_words(kGroupSize, 2);
  const Buffer a = holding("a", words);
  const Buffer b = zeroed("b", a.size());
  Graph graph;
  graph.fill(b, 7);
  graph.dispatch(twice, {.bind = {a, b}});
  graph.dispatch(twice, {.bind = {a, b}});
  graph.dispatch(twice, {.bind = {b, a}});
  graph.copy(a, b);
  run(must(device_.compile(graph)));
  EXPECT_SAME(words_in(b), doubled(doubled(words)));
}

TEST_P(ProvenAccess, LetsAGraphsDataBeBoundWhereItIsOnlyRead) {
  const Kernel twice = kernel("unqualified");
  const Words words = random_words(kGroupSize, 3);
  const Buffer result = zeroed("result", bytes_of(words).size());
  Graph graph;
  graph.dispatch(twice, {.bind = {graph.data(bytes_of(words)), result}});
  run(graph);
  EXPECT_SAME(words_in(result), doubled(words));

  graph.dispatch(twice, {.bind = {result, graph.data(bytes_of(words))}});
  EXPECT_ERROR(verdict_on(graph), invalid_argument, "read-only");
}

}  // namespace
}  // namespace halyard::test
