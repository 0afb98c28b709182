// How kernels become pipelines: variants, sharing, building and raw payloads.
#include <gmock/gmock.h>

#include <thread>

#include "conformance/conformance.hpp"

namespace halyard::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

HALYARD_CONFORMANCE_SUITE(Pipelines);

/// A copy of a catalogue kernel's interface, which borrows its code from the catalogue.
EntryPoint interface_of(std::string_view name) { return bundle_named(name).entry_points().front(); }

Variant with_needs(Variant variant, std::string name, std::vector<std::string> capabilities) {
  variant.name = std::move(name);
  variant.capabilities = std::move(capabilities);
  return variant;
}

TEST_P(Pipelines, TheFirstVariantThatTheDeviceCanRunIsChosenWithTheReason) {
  EntryPoint entry = interface_of("advance");
  const Variant plain = kernel("advance").variant();
  entry.variants = {{.name = "loom", .format = "punched-cards", .code = plain.code},
                    with_needs(plain, "future", {"spirv-9.9", "telepathy"}),
                    with_needs(plain, "plain", {}),
                    with_needs(plain, "spare", {})};
  const Kernel chosen = must(device_.create_kernel({.raw = entry}));
  EXPECT_EQ(chosen.variant().name, "plain");
  const VariantChoice& choice = chosen.choice();
  ASSERT_EQ(choice.passed_over.size(), 2);
  EXPECT_EQ(choice.passed_over[0].variant, "loom");
  EXPECT_THAT(choice.passed_over[0].missing, ElementsAre("format punched-cards"));
  EXPECT_THAT(choice.passed_over[1].missing, ElementsAre("spirv-9.9", "telepathy"));
  EXPECT_THAT(choice.reason, HasSubstr("telepathy"));

  entry.variants.resize(2);
  EXPECT_ERROR(device_.create_kernel({.raw = entry}), unsupported, "advance", "punched-cards",
               "spirv-9.9", plain.format);
}

TEST_P(Pipelines, AreSharedByKernelsWithTheSameCodeAndConstants) {
  const Counters before = device_.counters();
  const Kernel four = kernel("count_invocations", {{0, 4}});
  const Kernel again = kernel("count_invocations", {{0, 4}});
  const Kernel eight = kernel("count_invocations", {{0, 8}});
  EXPECT_EQ(device_.counters().native_pipelines - before.native_pipelines, 2);
  EXPECT_EQ(device_.counters().shader_modules - before.shader_modules, 1);

  const Buffer count = zeroed("count", 256);
  Graph graph;
  for (const Kernel& each : {four, again, eight}) graph.dispatch(each, {.bind = {count}});
  const Program program = must(device_.compile(graph));
  run(program);
  EXPECT_LE(program.counters().pipeline_binds, 2);
  EXPECT_EQ(words_in(count)[0], 4 + 4 + 8);
}

TEST_P(Pipelines, GiveTheSameResultsWheneverTheyAreBuilt) {
  // No size comes twice: a build thread may still hold the last round's pipeline, which is then
  // shared.
  std::uint32_t size = 0;
  for (const Build build : {Build::now, Build::background, Build::deferred}) {
    for (const bool replayed : {false, true}) {
      const std::uint64_t before = device_.counters().native_pipelines;
      const Buffer count = zeroed("count", 256);
      Graph graph;
      std::uint32_t invocations = 0;
      for (int made = 0; made < 6; ++made) {
        invocations += ++size;
        const KernelDesc desc{
            .bundle = bundle_named("count_invocations"), .constants = {{0, size}}, .build = build};
        graph.dispatch(must(device_.create_kernel(desc)), {.bind = {count}});
      }
      if (build == Build::deferred) {
        EXPECT_EQ(device_.counters().native_pipelines, before);
      }
      replayed ? run(must(device_.compile(graph))) : run(graph);
      EXPECT_EQ(words_in(count)[0], invocations);
      EXPECT_EQ(device_.counters().native_pipelines - before, 6);
    }
  }
}

TEST_P(Pipelines, OnlyABackgroundBuildFinishesUnasked) {
  const Kernel deferred =
      must(device_.create_kernel({.bundle = bundle_named("combine"), .build = Build::deferred}));
  const Kernel background =
      must(device_.create_kernel({.bundle = bundle_named("advance"), .build = Build::background}));
  while (!must(background.poll())) std::this_thread::yield();
  EXPECT_FALSE(must(deferred.poll()));
  EXPECT_OK(deferred.wait());
  EXPECT_TRUE(must(deferred.poll()));
}

TEST_P(Pipelines, BadInputIsRefusedAtOnceEvenIfTheBuildIsDeferred) {
  EXPECT_ERROR(device_.create_kernel({.bundle = bundle_named("advance"),
                                      .constants = {{"nope", 1}},
                                      .build = Build::deferred}),
               not_found, "nope");
}

TEST_P(Pipelines, RawCodeIsCopiedAndNeedsNoBundle) {
  const Variant packed = kernel("combine").variant();
  std::vector<std::byte> code(packed.code.begin(), packed.code.end());
  const auto group_size = interface_of("combine").group_size;
  const Kernel raw = must(device_.create_kernel(
      {.label = "by hand",
       .build = Build::deferred,
       .raw = EntryPoint{
           .bindings = {{.access = Access::read, .binding = 0},
                        {.access = Access::read, .binding = 1},
                        {.access = Access::write, .binding = 2}},
           .push_size = 4,
           .group_size = group_size,
           .variants = {{.format = packed.format, .code = code, .symbol = packed.symbol}}}}));
  std::ranges::fill(code, std::byte{0});

  const Words left = random_words(64, 1);
  const Words right = random_words(64, 2);
  const Buffer result = zeroed("result", 256);
  Graph graph;
  graph.dispatch(raw, {.bind = {holding("left", left), holding("right", right), result},
                       .push = bytes_of(5U)});
  advance(graph, result, 6);
  run(graph);
  EXPECT_EQ(words_in(result), advanced(combined(left, right, 64, 5), 6));

  graph.dispatch(raw, {.bind = {result}, .push = bytes_of(5U)});
  EXPECT_ERROR(graph.validate(), binding_mismatch, "by hand", 3);
}

TEST_P(Pipelines, ARawInterfaceIsCheckedAgainstItselfAndTheDevice) {
  const auto create = [&](auto change) {
    KernelDesc desc{.raw = interface_of("combine")};
    change(desc, *desc.raw);
    return device_.create_kernel(desc);
  };
  EXPECT_ERROR(create([](KernelDesc& desc, auto&) { desc.bundle = bundle_named("combine"); }),
               invalid_argument, "bundle");
  EXPECT_ERROR(create([](auto&, EntryPoint& entry) { entry.bindings[2].binding = 0; }),
               invalid_argument, "order");
  EXPECT_ERROR(create([](auto&, EntryPoint& entry) { entry.stage = Stage::vertex; }),
               invalid_argument, "compute");
  EXPECT_ERROR(create([](auto&, EntryPoint& entry) { entry.push_size = 1 << 20; }), limit_exceeded,
               "max_push_size");
  EXPECT_ERROR(create([](auto&, EntryPoint& entry) { entry.variants = {{.name = "hollow"}}; }),
               invalid_argument, "hollow");
  EXPECT_ERROR(create([](auto&, EntryPoint& entry) { entry.variants.clear(); }), unsupported,
               "none");
}

}  // namespace
}  // namespace halyard::test
