#include <algorithm>
#include <cmath>

#include "conformance/profiling/fixture.hpp"

namespace halyard::test {
namespace {

HALYARD_CONFORMANCE_SUITE(Statistics);

TEST_P(Statistics, CountTheInvocationsOfEachDispatchInEachSubmission) {
  SKIP_WITHOUT(capability::pipeline_statistics);
  const Kernel stepper = kernel("advance");
  const std::uint32_t salt = 1;
  Graph graph;
  graph.dispatch(stepper, {.groups = {3, 2}, .bind = {zeroed("a", 4)}, .push = bytes_of(salt)});
  graph.fill(zeroed("b", 4), 1);
  graph.dispatch(stepper, {.indirect = holding("counts", Words{5, 1, 1}),
                           .bind = {zeroed("c", 4)},
                           .push = bytes_of(salt)});
  for (const ProfileMode mode : kProfileModes) {
    const Profiler profiler = must(device_.create_profiler({.mode = mode, .statistics = true}));
    const Program program = must(device_.compile(graph, {.profiler = profiler}));
    run(program);
    run(program);
    const Profile found = must(profiler.collect());
    std::vector<std::array<std::uint64_t, 3>> counts;
    for (const PipelineStatistics& each : found.statistics) {
      counts.push_back({each.submission, each.command, each.compute_invocations});
      EXPECT_EQ(found.labels.at(each.label), "advance");
      EXPECT_EQ(each.vertices + each.fragment_invocations, 0U);
    }
    std::ranges::sort(counts);
    EXPECT_EQ(counts, (decltype(counts){{1, 0, 384}, {1, 2, 320}, {2, 0, 384}, {2, 2, 320}}))
        << name_of(mode);
  }
}

TEST_P(Statistics, OfCodeAreNamedFigures) {
  SKIP_WITHOUT(capability::code_statistics);
  const std::vector<CodeStatistic> statistics = must(kernel("advance").statistics());
  EXPECT_FALSE(statistics.empty());
  for (const CodeStatistic& each : statistics) {
    EXPECT_FALSE(each.name.empty());
    EXPECT_TRUE(std::isfinite(each.value)) << each.name;
  }
}

TEST_P(Statistics, AreRefusedWithoutTheirCapabilities) {
  reopen({.disable = {"pipeline-statistics", "code-statistics"}});
  EXPECT_ERROR(kernel("advance").statistics(), unsupported, "code-statistics");
  EXPECT_ERROR(device_.create_profiler({.statistics = true}), unsupported);
}

TEST_P(Statistics, OfMemoryAreByHeapAndLabel) {
  const auto use_of = [&](std::string_view label) {
    const std::vector<MemoryUse> uses = must(device_.memory_by_label());
    const auto found = std::ranges::find(uses, label, &MemoryUse::label);
    return found != uses.end() ? *found : MemoryUse();
  };
  std::vector<Buffer> weights{zeroed("weights", 4096), zeroed("weights", 8192)};
  const Buffer results = zeroed("results", 1024, Intent::read_back);
  const std::vector<MemoryHeap> heaps = must(device_.memory());
  EXPECT_EQ(use_of("weights").count, 2U);
  EXPECT_EQ(use_of("weights").bytes, 12288U);
  EXPECT_GE(heaps.at(use_of("weights").heap).buffer_bytes, 12288U);
  EXPECT_TRUE(heaps.at(use_of("weights").heap).device_local);
  EXPECT_EQ(use_of("results").bytes, 1024U);
  EXPECT_GE(heaps.at(use_of("results").heap).buffer_bytes, 1024U);

  weights.pop_back();
  must(device_.wait_idle());
  EXPECT_EQ(use_of("weights").bytes, 4096U);
}

}  // namespace
}  // namespace halyard::test
