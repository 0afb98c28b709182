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

/// For add_terms, with both buffers at dynamic offsets.
BindGroupLayout terms_layout() {
  return {{1, BindingKind::storage_buffer, true},
          {5, BindingKind::storage_buffer},
          {0, BindingKind::uniform_buffer, true}};
}

TEST_P(BindGroups, WithDynamicOffsetsOrderOnlyTheDispatchesThatShareBytes) {
  const std::uint32_t step = std::max(alignment(), 16U);
  Words all_terms(2 * step / 4, 1);
  all_terms[step / 4] = 2;
  const Buffer terms = holding("terms", all_terms);
  for (const bool laid_out : {true, false}) {
    const Kernel add =
        must(device_.create_kernel({.bundle = bundle_named("add_terms"),

                                    .layouts = std::vector(laid_out ? 1 : 0, terms_layout())}));
    const Buffer state = zeroed("state", std::uint64_t{3} * step);
    const BindGroup group = must(device_.create_bind_group(
        {.bind = {state.slice(step, 4), state, terms.slice(0, 16)}, .layout = terms_layout()}));
    const std::array borrowed{step, 0U};
    Graph graph;
    graph.dispatch(add, {.bind_groups = {{group, 0, step}}});
    graph.dispatch(add, {.bind_groups = {{group, borrowed}}});
    graph.dispatch(add, {.bind_groups = {{group, 0, 0}}});
    graph.dispatch(add, {.bind = {terms.slice(step, 16), state.slice(0, 4)}});
    EXPECT_EQ(must(device_.explain(graph)).levels.size(), 2U);
    run(graph);
    for (const Layouts layouts : {Layouts::planned, Layouts::canonical}) {
      run(must(device_.compile(graph, {.layouts = layouts})));
    }
    const Words words = words_in(state);
    EXPECT_EQ(words[0], 2U * 31);
    EXPECT_EQ(words[step / 4], 11U * (625 + 25 + 1));
    EXPECT_EQ(words[2 * step / 4], 31U);
  }
}

TEST_P(BindGroups, GoInTheSetsThatAShaderNumbersEvenInAnIndirectDispatch) {
  SKIP_WITHOUT(capability::indirect_dispatch);
  const Kernel skip = kernel("skip_middle");
  const auto group = [&](std::uint32_t set, const Buffer& buffer) {
    const BindGroupLayout layout = layout_of(skip.entry_point().bindings, set);
    return must(device_.create_bind_group({.bind = {buffer}, .layout = layout}));
  };
  const Buffer target = zeroed("target", 4);
  const BindGroup from = group(0, holding("source", Words{42}));
  const BindGroup to = group(5, target);
  Graph graph;
  graph.dispatch(skip, {.indirect = holding("counts", Words{1, 1, 1}),
                        .bind_groups = {from, {}, {}, {}, {}, to}});
  run(graph);
  EXPECT_EQ(words_in(target), Words{42});
}

TEST_P(BindGroups, AreCheckedAgainstTheirLayout) {
  const Buffer state = zeroed("state", 64);
  const auto create = [&](const BindGroupLayout& layout, const List<Binding>& bind) {
    return device_.create_bind_group({.label = "layer", .bind = bind, .layout = layout});
  };
  EXPECT_ERROR(create({{3}}, {state, state}), binding_mismatch, "layer", 1, 2);
  EXPECT_ERROR(create({{3}}, {Binding()}), binding_mismatch, "layer", "binding 3", "empty");
  EXPECT_ERROR(create({{3}, {3}}, {state, state}), invalid_argument, "binding 3", "twice");
  EXPECT_ERROR(create({{3}}, {state.slice(2, 4)}), misaligned, "binding 3", "state");
  EXPECT_ERROR(create({{3, BindingKind{9}}}, {state}), invalid_argument, "kind", 9);

  const Kernel step = kernel("advance");
  const BindGroup of_set = must(create({{0}}, {state}));
  const BindGroup of_kernel = must(device_.create_bind_group({.kernel = step, .bind = {state}}));
  const auto verdict = [&](DispatchDesc desc) {
    const std::uint32_t salt = 0;
    desc.push = bytes_of(salt);
    Graph graph;
    graph.dispatch(step, desc);
    return verdict_on(graph);
  };
  EXPECT_ERROR(verdict({.bind_group = of_set}), binding_mismatch, "bind_groups");
  EXPECT_ERROR(verdict({.bind_groups = {of_kernel}}), binding_mismatch, "bind_group");
  EXPECT_ERROR(verdict({.bind = {state}, .bind_groups = {of_set}}), binding_mismatch, 0, 1);
  EXPECT_ERROR(verdict({.bind_group = of_kernel, .bind_groups = {of_set}}), invalid_argument,
               "bind_groups");
}

}  // namespace
}  // namespace halyard::test
