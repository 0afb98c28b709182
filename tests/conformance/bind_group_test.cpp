#include "conformance/conformance.hpp"

namespace halyard::test {
namespace {

HALYARD_CONFORMANCE_SUITE(BindGroups);

TEST_P(BindGroups, ServeManyGraphsAndKeepTheirBuffersAlive) {
  const Kernel add = kernel("add_terms");
  const Buffer state = zeroed("state", 16);
  BindGroup group = must(device_.create_bind_group(
      {.kernel = add, .bind = {holding("terms", Words{1, 2, 3, 4}), state}}));
  const std::uint64_t sets = device_.counters().descriptor_sets;
  Graph graph;
  graph.dispatch(add, {.bind_group = group});
  graph.dispatch(add, {.bind_group = group});
  group = {};
  must(device_.submit(graph));
  EXPECT_EQ(device_.counters().descriptor_sets, sets);
  const Program program = must(device_.compile(graph));
  graph.clear();
  run(program);
  EXPECT_EQ(words_in(state), (Words{156, 312, 468, 624}));
}

TEST_P(BindGroups, AreOrderedByWhatTheDispatchedKernelDoes) {
  // `measure` only reads its first binding, and `stray` writes it.
  const Buffer subject = holding("subject", Words{1, 2});
  const Buffer report = zeroed("report", 4);
  const Buffer copy = zeroed("copy", 8);
  const BindGroup group =
      must(device_.create_bind_group({.kernel = kernel("measure"), .bind = {subject, report}}));
  Graph graph;
  graph.dispatch(kernel("stray"), {.bind_group = group, .push = bytes_of(1U)});
  graph.copy(subject, copy);
  run(graph);
  EXPECT_EQ(words_in(report), Words{2});
  EXPECT_EQ(words_in(copy), (Words{1, 0xBAD}));
}

TEST_P(BindGroups, MayLeaveBindingsEmptyOrHaveNone) {
  const Kernel skip = kernel("skip_middle");
  const Kernel idle = kernel("idle");
  const Buffer target = zeroed("target", 4);
  Graph graph;
  graph.dispatch(idle, {.bind_group = must(device_.create_bind_group({.kernel = idle}))});
  graph.dispatch(skip,
                 {.bind_group = must(device_.create_bind_group(
                      {.kernel = skip, .bind = {holding("source", Words{42}), {}, target}}))});
  run(graph);
  EXPECT_EQ(words_in(target), Words{42});
}

TEST_P(BindGroups, MayComeAndGoInThousands) {
  constexpr std::uint32_t kCount = 1500;
  const Kernel step = kernel("advance");
  const std::uint64_t stride = alignment();
  const Buffer buffer = zeroed("cells", kCount * stride);
  Words expected(buffer.size() / 4);
  std::vector<BindGroup> groups(kCount);
  for (const std::uint32_t every : {1, 2, 3}) {
    Graph graph;
    for (std::uint32_t i = 0; i < kCount; i += every) {
      groups[i] =
          must(device_.create_bind_group({.kernel = step, .bind = {buffer.slice(i * stride, 4)}}));
      graph.dispatch(step, {.bind_group = groups[i], .push = bytes_of(i)});
      expected[i * stride / 4] = expected[i * stride / 4] * 3 + i;
    }
    must(device_.submit(graph));
  }
  EXPECT_SAME(words_in(buffer), expected);
}

TEST_P(BindGroups, AreCheckedWhenTheyAreMade) {
  const Kernel step = kernel("advance");
  const Buffer state = zeroed("state", 64);
  const auto create = [&](const List<Binding>& bind) {
    return device_.create_bind_group({.label = "layer", .kernel = step, .bind = bind});
  };
  Graph graph;
  EXPECT_ERROR(create({}), binding_mismatch, "layer", 0, 1);
  EXPECT_ERROR(create({state.slice(2, 4)}), misaligned, "layer", "state",
               limits().storage_alignment);
  EXPECT_ERROR(create({state.slice(0, 68)}), out_of_range, "layer", "state", 68, 64);
  EXPECT_ERROR(create({graph.slot("slot", 64)}), invalid_argument, "layer");
  EXPECT_ERROR(create({graph.transient("scratch", 64)}), invalid_argument, "layer");
}

TEST_P(BindGroups, AreRefusedByAKernelTheyDoNotFit) {
  const Buffer word = zeroed("word", 4);
  const auto verdict = [&](std::string_view made_for, const List<Binding>& bind,
                           std::string_view used_by, Bytes push = {}) {
    Graph graph;
    graph.dispatch(kernel(used_by),
                   {.bind_group = must(device_.create_bind_group(
                        {.label = "layer", .kernel = kernel(made_for), .bind = bind})),
                    .push = push});
    return verdict_on(graph);
  };
  EXPECT_ERROR(verdict("advance", {word}, "measure"), binding_mismatch, "layer", "measure");
  EXPECT_ERROR(verdict("measure", {word, word}, "add_terms"), binding_mismatch, "layer",
               "add_terms");
  EXPECT_ERROR(verdict("skip_middle", {word, {}, word}, "combine", bytes_of(1U)), binding_mismatch,
               "layer", "combine");
  // The kinds agree here, but the kernel needs 16 bytes.
  EXPECT_ERROR(verdict("advance", {word}, "echo_constants"), binding_mismatch, "echo_constants", 4,
               16);
}

TEST_P(BindGroups, CannotBeGivenTogetherWithAList) {
  const Kernel count = kernel("count_invocations");
  const Buffer report = zeroed("report", 16);
  Graph graph;
  graph.dispatch(
      count, {.label = "both",
              .bind = {report},
              .bind_group = must(device_.create_bind_group({.kernel = count, .bind = {report}}))});
  EXPECT_ERROR(verdict_on(graph), invalid_argument, "both", "bind");
}

}  // namespace
}  // namespace halyard::test
