#include "conformance/conformance.hpp"

namespace halyard::test {
namespace {

HALYARD_CONFORMANCE_SUITE(Bindings);

TEST_P(Bindings, ReachStorageAndUniformRangesAtOffsets) {
  const std::size_t step = alignment() / 4;
  Words expected = random_words(4 * step, 1);
  const Buffer buffer = holding("both", expected);
  Graph graph;
  graph.dispatch(kernel("add_terms"),
                 {.bind = {buffer.slice(4 * step, 16), buffer.slice(8 * step, 12)}});
  run(graph);
  overwrite(expected, 2 * step,
            with_terms(part_of(expected, 2 * step, 3), part_of(expected, step, 4)));
  EXPECT_EQ(words_in(buffer), expected);
}

TEST_P(Bindings, GiveAnExactLength) {
  const Kernel measure = kernel("measure");
  const Buffer buffer = zeroed("subject", 4000);
  Graph graph;
  const Slot slot = graph.slot("slot", 36);
  const std::vector<Range> subjects{buffer,
                                    buffer.slice(0, 4),
                                    buffer.slice(alignment(), 20),
                                    buffer.slice(alignment(), 24),
                                    buffer.slice(2048),
                                    slot,
                                    graph.transient("transient", 44, {.uninitialized = true}),
                                    graph.data(bytes_of(Words(13)))};
  const Buffer lengths = zeroed("lengths", 4 * subjects.size());
  for (std::size_t i = 0; i < subjects.size(); ++i) {
    const Range length = graph.transient("length", 4);
    graph.dispatch(measure, {.bind = {subjects[i], length}});
    graph.copy(length, lengths.slice(4 * i, 4));
  }
  const Words expected{1000, 1, 5, 6, 488, 9, 11, 13};
  run(graph, {{slot, buffer.slice(0, 36)}});
  EXPECT_EQ(words_in(lengths), expected);
  must(device_.upload(lengths, bytes_of(Words(8))));
  run(must(device_.compile(graph)), {{slot, buffer.slice(0, 36)}});
  EXPECT_EQ(words_in(lengths), expected);
}

TEST_P(Bindings, ThatAreNeverUsedKeepTheirPlaceAndOrderNothing) {
  const Kernel skip = kernel("skip_middle");
  const Buffer source = holding("source", Words{42});
  const Buffer first = zeroed("first", 4);
  const Buffer second = zeroed("second", 4);
  Graph graph;
  graph.dispatch(skip, {.bind = {source, {}, first}});
  graph.dispatch(skip, {.bind = {source, first, second}});
  const Program program = must(device_.compile(graph));
  run(program);
  EXPECT_EQ(words_in(first), Words{42});
  EXPECT_EQ(words_in(second), Words{42});
  EXPECT_EQ(program.counters().barriers, 0U);
}

TEST_P(Bindings, ThatAreNeverUsedDoNotClashWithThoseThatAre) {
  const Buffer target = zeroed("target", 4);
  Graph graph;
  graph.dispatch(kernel("skip_first"), {.bind = {{}, target}});
  run(graph);
  EXPECT_EQ(words_in(target), Words{42});
}

TEST_P(Bindings, OfOneDispatchMayOverlap) {
  const Words words = random_words(256, 1);
  const Buffer buffer = holding("buffer", words);
  const Buffer result = zeroed("result", 1024);
  Graph graph;
  combine(graph, buffer, buffer.slice(512), result, 1);
  combine(graph, buffer, buffer, buffer, 2);
  run(graph);
  EXPECT_EQ(words_in(result), combined(words, part_of(words, 128, 128), 256, 1));
  EXPECT_EQ(words_in(buffer), combined(words, words, 256, 2));
}

TEST_P(Bindings, MayBeManyBesideKernelsWithFew) {
  if (limits().max_storage_bindings < 21) GTEST_SKIP() << "max_storage_bindings is under 21";
  const Words words = random_words(24, 1);
  std::vector<Buffer> buffers;
  for (const std::uint32_t word : words) buffers.push_back(holding("input", Words{word}));
  const Buffer gathered = buffers.emplace_back(zeroed("gathered", 96));
  const std::vector<Binding> bindings(buffers.begin(), buffers.end());
  const Kernel gather = kernel("gather");
  const BindGroup group = must(device_.create_bind_group({.kernel = gather, .bind = bindings}));

  // The same push constants come before and after a change of layout, which disturbs them.
  for (const DispatchDesc& desc :
       {DispatchDesc{.bind = bindings}, DispatchDesc{.bind_group = group}}) {
    Graph graph;
    advance(graph, gathered, 5);
    graph.dispatch(gather, desc);
    advance(graph, gathered, 5);
    run(graph);
    EXPECT_EQ(words_in(gathered), advanced(words, 5));
    run(must(device_.compile(graph)));
    EXPECT_EQ(words_in(gathered), advanced(words, 5));
  }
}

TEST_P(Bindings, MayDifferInEachOfThousandsOfDispatches) {
  constexpr std::uint32_t kCount = 3000;
  const std::uint64_t step = alignment();
  const Buffer buffer = zeroed("cells", kCount * step);
  Words expected(buffer.size() / 4);
  Graph graph;
  for (std::uint32_t i = 0; i < kCount; ++i) {
    advance(graph, buffer.slice(i * step, 4), i);
    expected[i * step / 4] = 4 * i;
  }
  run(graph);
  run(must(device_.compile(graph)));
  EXPECT_SAME(words_in(buffer), expected);
}

TEST_P(Bindings, MustBeAligned) {
  const Kernel add = kernel("add_terms");
  const Buffer good = zeroed("good", 64);
  const Buffer weights = zeroed("weights", 64);
  Graph graph;
  graph.dispatch(add, {.label = "layer", .bind = {good, weights.slice(2, 16)}});
  EXPECT_ERROR(verdict_on(graph), misaligned, "layer", "weights", 2, limits().storage_alignment);
  graph.clear();
  graph.dispatch(add, {.bind = {graph.transient("scratch", 64).slice(2, 16), good}});
  EXPECT_ERROR(verdict_on(graph), misaligned, "scratch", 2, limits().uniform_alignment);
}

TEST_P(Bindings, MustMatchTheKernelsList) {
  const Kernel add = kernel("add_terms");
  const Buffer buffer = zeroed("buffer", 64);
  const auto verdict = [&](const List<Binding>& bind) {
    Graph graph;
    graph.dispatch(add, {.bind = bind});
    return verdict_on(graph);
  };
  EXPECT_ERROR(verdict({buffer}), binding_mismatch, "add_terms", 1, 2);
  EXPECT_ERROR(verdict({buffer, buffer, buffer}), binding_mismatch, "add_terms", 3, 2);
  EXPECT_ERROR(verdict({buffer, {}}), binding_mismatch, "add_terms", "state");
  EXPECT_ERROR(verdict({buffer.slice(0, 12), buffer}), binding_mismatch, "terms", "buffer", 12, 16);
}

TEST_P(Bindings, AreNeverTruncated) {
  const Buffer buffer = zeroed("small", 1024);
  const auto verdict = [&](const Range& range) {
    Graph graph;
    graph.dispatch(kernel("measure"), {.bind = {range, buffer.slice(512, 4)}});
    return verdict_on(graph);
  };
  constexpr std::uint64_t kFourGiB = std::uint64_t{1} << 32;
  EXPECT_ERROR(verdict(buffer.slice(0, 1028)), out_of_range, "small", 1028, 1024);
  EXPECT_ERROR(verdict(buffer.slice(0, kFourGiB + 4)), out_of_range, "small", kFourGiB + 4, 1024);
  EXPECT_ERROR(verdict(buffer.slice(kFourGiB, 4)), out_of_range, "small", kFourGiB, 1024);
  EXPECT_ERROR(verdict(buffer.slice(256, kRest - 251)), out_of_range, "small", 1024);
  EXPECT_ERROR(verdict(buffer.slice(kRest - 255, 260)), out_of_range, "small", 1024);
  EXPECT_ERROR(verdict(buffer.slice(1025, 0)), out_of_range, "small");
}

TEST_P(Bindings, MustBeWithinTheDevicesRangeLimits) {
  const Kernel add = kernel("add_terms");
  const Buffer small = zeroed("small", 16);
  // Slots stand for ranges this large without the memory.
  const auto verdict = [&](std::size_t binding, std::uint64_t size) {
    Graph graph;
    std::vector<Binding> bind{small, small};
    bind[binding] = graph.slot("vast", size);
    graph.dispatch(add, {.bind = bind});
    return verdict_on(graph);
  };
  const std::uint64_t uniform = limits().max_uniform_range;
  const std::uint64_t storage = limits().max_storage_range;
  EXPECT_OK(verdict(0, uniform));
  EXPECT_ERROR(verdict(0, uniform + 4), limit_exceeded, "vast", uniform + 4, uniform);
  EXPECT_ERROR(verdict(1, storage + 4), limit_exceeded, "vast", storage + 4, storage);
  if (constexpr std::uint64_t kWraps = (std::uint64_t{1} << 32) + 4; storage < kWraps) {
    EXPECT_ERROR(verdict(1, kWraps), limit_exceeded, "vast", kWraps);
  }
}

TEST_P(Bindings, NarrowedApartShareALevel) {
  const Kernel part = kernel("advance_part");
  const Buffer state = holding("state", Words{1, 2, 3, 4});
  const auto advance_part = [&](Graph& graph, std::uint32_t first, std::uint32_t count) {
    graph.dispatch(part, {.bind = {Binding(state, 4ULL * first, 4ULL * count)},
                          .push = bytes_of(Words{first, count, 1})});
  };
  Graph graph;
  advance_part(graph, 0, 2);
  advance_part(graph, 2, 2);
  advance_part(graph, 1, 2);
  const Program program = must(device_.compile(graph));
  run(program);
  EXPECT_EQ(words_in(state), (Words{4, 22, 31, 13}));
  EXPECT_EQ(program.counters().barriers, barriers_between(2));
  // Validation knows nothing of the promise, and may take the first two for a race.
  for (const std::string& error : take_validation_errors()) {
    EXPECT_TRUE(Mention("hazard").is_in(error)) << error;
  }
}

TEST_P(Bindings, CannotBeNarrowedToBytesOutsideThem) {
  const Buffer state = zeroed("state", 1024);
  for (const std::uint64_t size : {std::uint64_t{40}, kRest - 8}) {
    Graph graph;
    graph.dispatch(kernel("advance"),
                   {.bind = {Binding(state.slice(0, 64), 32, size)}, .push = bytes_of(1U)});
    EXPECT_ERROR(verdict_on(graph), out_of_range, "state", 32, size, 64);
  }
}

TEST_P(Bindings, ContainStrayAccessAsTightlyAsTheDeviceSays) {
  const Robustness robustness = device_.info().robustness;
  if (robustness == Robustness::none) GTEST_SKIP() << "the device's robustness is none";
  const Kernel stray = kernel("stray");
  const Words ones(256, 1);
  const Buffer before = holding("before", ones);
  const Buffer subject = holding("subject", ones);
  const Buffer after = holding("after", ones);
  const Buffer report = zeroed("report", 4);
  for (const std::uint32_t index : {64U, 200U, 300U, 1U << 28}) {
    Graph graph;
    graph.dispatch(stray, {.bind = {subject.slice(256, 256), report}, .push = bytes_of(index)});
    run(graph);
    if (robustness == Robustness::range) {
      EXPECT_EQ(words_in(report), Words{0}) << index;
      EXPECT_EQ(words_in(subject), ones) << index;
    }
  }
  EXPECT_EQ(words_in(before), ones);
  EXPECT_EQ(words_in(after), ones);
}

}  // namespace
}  // namespace halyard::test
