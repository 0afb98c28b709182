#include <algorithm>
#include <array>
#include <bit>

#include "conformance/conformance.hpp"

namespace halyard::test {
namespace {

HALYARD_CONFORMANCE_SUITE(Kernels);
HALYARD_CONFORMANCE_SUITE(Dispatches);

TEST_P(Kernels, DescribeThemselves) {
  const Kernel combine = kernel("combine");
  EXPECT_EQ(combine.label(), "combine");
  EXPECT_EQ(combine.group_size(), (std::array<std::uint32_t, 3>{kGroupSize, 1, 1}));
  EXPECT_EQ(combine.entry_point().push_size, 4U);
  ASSERT_EQ(combine.entry_point().bindings.size(), 3U);
  EXPECT_EQ(combine.entry_point().bindings[0].access, Access::read);
  EXPECT_EQ(combine.entry_point().bindings[2].access, Access::write);
  const auto& formats = device_.info().shader_formats;
  EXPECT_NE(std::ranges::find(formats, combine.variant().format), formats.end());
  EXPECT_EQ(must(device_.create_kernel({.label = "mine", .bundle = bundle_named("idle")})).label(),
            "mine");
}

TEST_P(Kernels, NeedAnEntryPoint) {
  EXPECT_ERROR(device_.create_kernel({.bundle = bundle_named("advance"), .entry = "retreat"}),
               not_found, "retreat", "advance");
}

TEST_P(Kernels, TakeConstantsByNameOrIdAndKeepTheOtherDefaults) {
  const auto echo = [&](std::vector<Constant> constants) {
    const Buffer report = zeroed("report", 16);
    Graph graph;
    graph.dispatch(kernel("echo_constants", std::move(constants)), {.bind = {report}});
    run(graph);
    return words_in(report);
  };
  const auto bits = [](float value) { return std::bit_cast<std::uint32_t>(value); };
  EXPECT_EQ(echo({}), (Words{7, -3U, bits(0.5F), 0}));
  EXPECT_EQ(echo({{"enabled", true}, {"shift", -100}}), (Words{7, -100U, bits(0.5F), 1}));
  EXPECT_EQ(echo({{5, 3}, {0, 0xFFFFFFFFU}}), (Words{0xFFFFFFFF, -3U, bits(3.0F), 0}));
  EXPECT_EQ(echo({{"scale", 0.1}, {"count", 2.0}}), (Words{2, -3U, bits(0.1F), 0}));
}

TEST_P(Kernels, RefuseConstantsThatDoNotFit) {
  const auto create = [&](std::vector<Constant> constants) {
    return device_.create_kernel(
        {.bundle = bundle_named("echo_constants"), .constants = std::move(constants)});
  };
  EXPECT_ERROR(create({{"colour", 1}}), not_found, "echo_constants", "colour");
  EXPECT_ERROR(create({{77, 1}}), not_found, "echo_constants", 77);
  EXPECT_ERROR(create({{"count", -1}}), invalid_argument, "count", -1);
  EXPECT_ERROR(create({{"count", 1LL << 32}}), invalid_argument, "count", 1LL << 32);
  EXPECT_ERROR(create({{"shift", 1.5}}), invalid_argument, "shift", "1.5");
  EXPECT_ERROR(create({{"enabled", 2}}), invalid_argument, "enabled", 2);
  EXPECT_ERROR(create({{"count", 1}, {0, 2}}), invalid_argument, "count");
}

TEST_P(Kernels, RunWithASpecialisedGroupSize) {
  const Kernel count = kernel("count_invocations", {{0, 5}, {1, 3}});
  EXPECT_EQ(count.group_size(), (std::array<std::uint32_t, 3>{5, 3, 1}));
  const Buffer report = zeroed("report", 16);
  Graph graph;
  graph.dispatch(count, {.groups = {2, 3, 4}, .bind = {report}});
  run(graph);
  EXPECT_EQ(words_in(report), (Words{15 * 24, 2, 3, 4}));
}

TEST_P(Kernels, RefuseAGroupSizeBeyondTheLimits) {
  const auto create = [&](std::uint32_t x, std::uint32_t y) {
    return device_.create_kernel(
        {.bundle = bundle_named("count_invocations"), .constants = {{0, x}, {1, y}}});
  };
  const std::uint32_t widest = limits().max_group_size[0];
  const std::uint32_t most = limits().max_group_invocations;
  EXPECT_ERROR(create(widest + 1, 1), limit_exceeded, "count_invocations", widest + 1, widest);
  EXPECT_ERROR(create(most / 2, 3), limit_exceeded, "count_invocations", most / 2 * 3, most);
  EXPECT_ERROR(create(65536, 65536), limit_exceeded, "count_invocations");
  EXPECT_ERROR(create(0, 1), invalid_argument, "count_invocations");
}

TEST_P(Kernels, MayUseWorkgroupMemoryUpToTheLimit) {
  const std::uint32_t limit = limits().max_workgroup_memory;
  EXPECT_ERROR(device_.create_kernel(
                   {.bundle = bundle_named("reverse"), .constants = {{"words", limit / 4 + 1}}}),
               limit_exceeded, "reverse", limit + 4, limit);

  const Words words = random_words(limit / 4, 1);
  const Buffer state = holding("state", words);
  Graph graph;
  graph.dispatch(kernel("reverse", {{"words", limit / 4}}), {.bind = {state}});
  run(graph);
  EXPECT_SAME(words_in(state), Words(words.rbegin(), words.rend()));
}

TEST_P(Kernels, RunWithEachSubgroupSizeThatTheyRequire) {
  SKIP_WITHOUT(capability::subgroup_size_control);
  SKIP_WITHOUT(capability::subgroup_arithmetic);
  for (auto size = limits().min_subgroup_size; size <= limits().max_subgroup_size; size *= 2) {
    const Buffer report = zeroed("report", 4);
    Graph graph;
    graph.dispatch(must(device_.create_kernel({.bundle = bundle_named("count_lanes"),
                                               .constants = {{0, 2 * size}},
                                               .subgroup_size = size})),
                   {.bind = {report}});
    run(graph);
    EXPECT_EQ(words_in(report), Words{size});
  }
}

TEST_P(Kernels, RefuseASubgroupSizeThatTheDeviceLacks) {
  const auto create = [&](std::uint32_t size) {
    return device_.create_kernel({.bundle = bundle_named("advance"), .subgroup_size = size});
  };
  const std::uint32_t most = limits().max_subgroup_size;
  const std::uint32_t beyond = std::bit_ceil(most + 1);
  EXPECT_ERROR(create(beyond), limit_exceeded, "advance", "subgroup", beyond, most);
  EXPECT_ERROR(create(12), invalid_argument, "advance", "subgroup", 12);
}

TEST_P(Dispatches, EachGetTheirOwnPushConstants) {
  const Kernel echo = kernel("echo_push");
  Graph graph;
  std::vector<Buffer> reports;
  Words push;
  for (const std::uint32_t seed : {1, 1, 2, 1}) {
    push = random_words(32, seed);
    graph.dispatch(echo,
                   {.bind = {reports.emplace_back(zeroed("report", 128))}, .push = bytes_of(push)});
  }
  push.assign(32, 0);
  run(graph);
  for (const int i : {0, 1, 3}) EXPECT_EQ(words_in(reports[i]), random_words(32, 1));
  EXPECT_EQ(words_in(reports[2]), random_words(32, 2));
}

TEST_P(Dispatches, TakePushConstantsOfTheDeclaredSizeOrPaddedToSixteen) {
  const Kernel step = kernel("advance");
  const Buffer state = zeroed("state", 4);
  const Words push{7, 8, 9, 10, 11};
  const auto with_push = [&](std::size_t size) {
    Graph graph;
    graph.dispatch(step, {.label = "pushy", .bind = {state}, .push = bytes_of(push).first(size)});
    return graph;
  };
  EXPECT_ERROR(verdict_on(with_push(0)), binding_mismatch, "pushy", "push", 4);
  EXPECT_ERROR(verdict_on(with_push(3)), binding_mismatch, "pushy", "push", 3, 4);
  EXPECT_ERROR(verdict_on(with_push(17)), binding_mismatch, "pushy", "push", 17, 4);
  run(with_push(16));
  run(with_push(5));
  EXPECT_EQ(words_in(state), Words{28});

  Graph graph;
  graph.dispatch(kernel("idle"), {.push = bytes_of(push[0])});
  EXPECT_ERROR(verdict_on(graph), binding_mismatch, "idle", "push", 4);
}

TEST_P(Dispatches, WithAZeroCountDoNothing) {
  const Kernel count = kernel("count_invocations");
  const Buffer report = zeroed("report", 16);
  Graph graph;
  for (const Groups groups : {Groups{0, 1, 1}, Groups{1, 0, 1}, Groups{1, 1, 0}}) {
    graph.dispatch(count, {.groups = groups, .bind = {report}});
  }
  run(graph);
  run(must(device_.compile(graph)));
  EXPECT_EQ(words_in(report), Words(4));
}

TEST_P(Dispatches, MayHaveGroupsUpToTheLimitAndNoMore) {
  const Kernel count = kernel("count_invocations");
  const Buffer report = zeroed("report", 16);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const std::uint32_t limit = limits().max_groups[axis];
    if (limit == UINT32_MAX) continue;
    std::array<std::uint32_t, 3> groups{1, 1, 1};
    groups[axis] = limit + 1;
    Graph graph;
    graph.dispatch(
        count, {.label = "huge", .groups = {groups[0], groups[1], groups[2]}, .bind = {report}});
    EXPECT_ERROR(verdict_on(graph), limit_exceeded, "huge", limit + 1, limit);
  }
  Graph graph;
  graph.dispatch(count, {.groups = {1, 65535, 1}, .bind = {report}});
  run(graph);
  EXPECT_EQ(words_in(report), (Words{2 * 65535, 1, 65535, 1}));
}

TEST_P(Dispatches, ReadIndirectCountsAtEachSubmission) {
  SKIP_WITHOUT(capability::indirect_dispatch);
  const Buffer counts = zeroed("counts", 16);
  const Buffer report = zeroed("report", 16);
  Graph graph;
  graph.fill(report, 0);
  graph.dispatch(kernel("count_invocations"),
                 {.groups = {0}, .indirect = counts.slice(4), .bind = {report}});
  const Program program = must(device_.compile(graph));
  run(program);
  EXPECT_EQ(words_in(report), Words(4));
  must(device_.upload(counts.slice(4), bytes_of(Words{3, 4, 5})));
  run(program);
  EXPECT_EQ(words_in(report), (Words{2 * 60, 3, 4, 5}));
}

TEST_P(Dispatches, TakeIndirectCountsFromAKernelASlotOrData) {
  SKIP_WITHOUT(capability::indirect_dispatch);
  const Kernel count = kernel("count_invocations");
  const Buffer report = zeroed("report", 16);
  Graph graph;
  const Range chosen = graph.transient("chosen", 12);
  const Slot given = graph.slot("given", 12);
  graph.dispatch(kernel("choose_groups"), {.bind = {graph.data(bytes_of(7U)), chosen}});
  graph.dispatch(count, {.indirect = chosen, .bind = {report}});
  graph.fill(chosen, 0);
  graph.dispatch(count, {.indirect = given, .bind = {report}});
  graph.dispatch(count, {.indirect = graph.data(bytes_of(Words{100, 1, 1})), .bind = {report}});
  run(graph, {{given, holding("ten", Words{10, 1, 1})}});
  run(must(device_.compile(graph)), {{given, holding("twenty", Words{0, 20, 1, 1}).slice(4)}});
  EXPECT_EQ(words_in(report), (Words{2 * (113 + 123), 3, 1, 1}));
}

TEST_P(Dispatches, RefuseIndirectCountsThatAreMisalignedOrShort) {
  SKIP_WITHOUT(capability::indirect_dispatch);
  const Kernel idle = kernel("idle");
  const Buffer counts = zeroed("counts", 32);
  Graph graph;
  graph.dispatch(idle, {.indirect = counts.slice(2, 12)});
  EXPECT_ERROR(verdict_on(graph), misaligned, "counts", 2, 4);
  graph.clear();
  graph.dispatch(idle, {.indirect = counts.slice(0, 8)});
  EXPECT_ERROR(verdict_on(graph), out_of_range, "counts", 8, 12);
  graph.clear();
  const Slot slot = graph.slot("arguments", 12);
  graph.dispatch(idle, {.indirect = slot});
  EXPECT_ERROR(device_.submit(graph, {{slot, counts.slice(2, 12)}}), misaligned, "arguments", 2, 4);
}

}  // namespace
}  // namespace halyard::test
