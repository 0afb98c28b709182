#include <algorithm>
#include <array>

#include "conformance/conformance.hpp"

namespace halyard::test {
namespace {

HALYARD_CONFORMANCE_SUITE(Buffers);
HALYARD_CONFORMANCE_SUITE(Mappings);

constexpr std::array kIntents{Intent::device, Intent::upload, Intent::read_back};

TEST_P(Buffers, KeepTheirLabelSizeAndIntent) {
  for (const Intent intent : kIntents) {
    std::string label = "a label too long to be stored inside a string";
    const Buffer buffer = zeroed(std::string_view(label).substr(0, 30), 13, intent);
    label.assign(label.size(), '?');
    EXPECT_EQ(buffer.label(), "a label too long to be stored ");
    EXPECT_EQ(buffer.size(), 13U);
    EXPECT_EQ(buffer.intent(), intent);
  }
}

TEST_P(Buffers, StartWithTheirDataAndThenZeros) {
  for (const Intent intent : kIntents) {
    for (const std::size_t given : {0, 1, 4, 7, 1000, 1001}) {
      Octets expected = random_octets(given, 1);
      const Buffer buffer =
          must(device_.create_buffer({.size = 1001, .data = bytes_of(expected), .intent = intent}));
      expected.resize(1001);
      EXPECT_SAME(octets_in(buffer), expected) << given << " bytes given";
    }
  }
}

TEST_P(Buffers, ReadAsZeroInReusedMemory) {
  for (const Intent intent : kIntents) {
    for (const std::size_t size : {3, 4096, 70001, 70001, 4096, 3}) {
      const Buffer buffer = zeroed("recycled", size, intent);
      EXPECT_SAME(octets_in(buffer), Octets(size));
      Graph graph;
      graph.fill(buffer, 0xFFFFFFFF);
      run(graph);
    }
  }
}

TEST_P(Buffers, LeftUninitializedStillHoldTheirData) {
  const Octets data = random_octets(9, 1);
  for (const Intent intent : kIntents) {
    const Buffer buffer = must(device_.create_buffer(
        {.size = 100, .data = bytes_of(data), .intent = intent, .uninitialized = true}));
    EXPECT_SAME(octets_in(buffer.slice(0, 9)), data);
  }
}

TEST_P(Buffers, OfEveryIntentServeInEveryCommand) {
  for (const Intent intent : kIntents) {
    const Buffer counts = holding("counts", Words{1, 1, 1}, intent);
    const Buffer terms = holding("terms", Words{1, 2, 3, 4}, intent);
    const Buffer state = zeroed("state", 16, intent);
    Graph graph;
    graph.fill(state, 10);
    const Range indirect = device_.info().has(capability::indirect_dispatch) ? counts : Range{};
    graph.dispatch(kernel("add_terms"), {.indirect = indirect, .bind = {terms, state}});
    graph.copy(state, terms);
    run(graph);
    EXPECT_EQ(words_in(terms), (Words{51, 52, 53, 54}));
  }
}

TEST_P(Buffers, OfImpossibleSizesAreRefused) {
  const std::uint64_t limit = limits().max_buffer_size;
  const Octets data(24);
  EXPECT_ERROR(device_.create_buffer({.label = "tight", .size = 20, .data = bytes_of(data)}),
               out_of_range, "tight", 20, 24);
  EXPECT_ERROR(device_.create_buffer({.label = "vast", .size = kRest}), limit_exceeded, "vast",
               kRest, limit);
  EXPECT_ERROR(device_.create_buffer({.label = "over", .size = limit + 1}), limit_exceeded, "over",
               limit + 1, limit);
}

TEST_P(Buffers, SliceRelativeToTheRangeTheyCameFrom) {
  const Octets contents = random_octets(100, 1);
  const Range range = holding("whole", contents).slice(10, 50).slice(5).slice(5, 20);
  EXPECT_EQ(range.offset(), 20U);
  EXPECT_EQ(range.size(), 20U);
  EXPECT_SAME(octets_in(range), part_of(contents, 20, 20));
  EXPECT_TRUE(range);
  EXPECT_FALSE(Range{});
}

TEST_P(Buffers, ReportASliceThatOverranEvenIfALaterOneWouldFit) {
  const Buffer buffer = zeroed("whole", 100);
  Octets bytes(4);
  const auto read = [&](const Range& range) {
    return device_.read(range, writable_bytes_of(bytes));
  };
  EXPECT_ERROR(read(buffer.slice(0, 50).slice(40, 20)), out_of_range, "whole", 20, 50);
  EXPECT_ERROR(read(buffer.slice(0, 200).slice(0, 4)), out_of_range, "whole", 100);
  EXPECT_ERROR(read(buffer.slice(101)), out_of_range, "whole", 101, 100);
  EXPECT_ERROR(read(buffer.slice(8).slice(kRest - 7, 4)), out_of_range, "whole");
}

TEST_P(Mappings, CarryHostWritesToTheDeviceAndBack) {
  const Buffer input = zeroed("input", 1024, Intent::upload);
  const Buffer output = zeroed("output", 1024, Intent::read_back);
  Graph graph;
  combine(graph, input, input, output, 5);
  const Program program = must(device_.compile(graph));
  for (std::uint32_t frame = 0; frame < 3; ++frame) {
    const Words words = random_words(256, frame);
    std::ranges::copy(bytes_of(words), must(input.map({.access = Access::write})).bytes().begin());
    must(device_.submit(program));
    EXPECT_SAME(must(output.map({.access = Access::read})).bytes(), combined(words, words, 256, 5));
  }
}

TEST_P(Mappings, CoverExactlyTheRangeAskedFor) {
  const Octets contents = random_octets(100, 1);
  const Buffer buffer = holding("mappable", contents, Intent::read_back);
  EXPECT_SAME(must(buffer.map({.offset = 3, .size = 7})).bytes(), part_of(contents, 3, 7));
  EXPECT_SAME(must(buffer.map({.offset = 91})).bytes(), part_of(contents, 91, 9));
}

TEST_P(Mappings, WaitForReadersBeforeTheHostWrites) {
  const Words first = random_words(1 << 16, 1);
  const Buffer input = holding("input", first, Intent::upload);
  const Buffer output = zeroed("output", input.size());
  Graph graph;
  combine(graph, input, input, output, 0);
  must(device_.submit(graph));
  std::ranges::fill(must(input.map()).bytes(), std::byte{0});
  EXPECT_SAME(words_in(output), combined(first, first, first.size(), 0));
}

TEST_P(Mappings, AreRefusedOutsideMappableMemory) {
  const Buffer mappable = zeroed("mappable", 100, Intent::upload);
  EXPECT_ERROR(zeroed("private", 100).map(), invalid_argument, "private", "upload", "read_back");
  EXPECT_ERROR(mappable.map({.offset = 90, .size = 11}), out_of_range, "mappable", 90, 11, 100);
  EXPECT_ERROR(mappable.map({.offset = 101}), out_of_range, "mappable", 101, 100);
  EXPECT_ERROR(mappable.map({.offset = 8, .size = kRest - 4}), out_of_range, "mappable", 100);
}

TEST_P(Mappings, KeepEveryKindOfSubmissionOutUntilTheLastCopyIsDropped) {
  const Buffer buffer = zeroed("shared", 64, Intent::upload);
  Graph fixed;
  fixed.fill(buffer, 1);
  const Program program = must(device_.compile(fixed));
  Graph slotted;
  const Slot slot = slotted.slot("slot", 64);
  slotted.copy(slot, zeroed("sink", 64));
  const Program reader = must(device_.compile(slotted));
  run(reader, {{slot, buffer}});
  Graph grouped;
  const Kernel measure = kernel("measure");
  grouped.dispatch(measure, {.bind_group = must(device_.create_bind_group(
                                 {.kernel = measure, .bind = {buffer, zeroed("report", 4)}}))});

  Mapping mapping = must(buffer.map({.offset = 63}));
  Mapping copy = mapping;
  mapping = {};
  Octets bytes(64);
  EXPECT_ERROR(device_.submit(fixed), in_use, "shared", "map");
  EXPECT_ERROR(device_.submit(program), in_use, "shared", "map");
  EXPECT_ERROR(device_.submit(reader, {{slot, buffer}}), in_use, "shared", "map");
  EXPECT_ERROR(device_.submit(grouped), in_use, "shared", "map");
  EXPECT_ERROR(device_.upload(buffer, bytes_of(bytes)), in_use, "shared", "map");
  EXPECT_ERROR(device_.read(buffer, writable_bytes_of(bytes)), in_use, "shared", "map");
  EXPECT_SAME(octets_in(buffer.slice(0, 63)), Octets(63));

  copy = {};
  run(program);
  EXPECT_EQ(words_in(buffer), Words(16, 1));
}

TEST_P(Mappings, ForReadingLetTheDeviceReadButNotWrite) {
  const Buffer source = holding("source", Words{1, 2}, Intent::read_back);
  const Buffer target = zeroed("target", 8);
  const Mapping mapping = must(source.map({.access = Access::read}));
  Graph graph;
  graph.copy(source, target);
  run(graph);
  EXPECT_EQ(words_in(target), (Words{1, 2}));
  graph.fill(source, 0);
  EXPECT_ERROR(device_.submit(graph), in_use, "source");
}

TEST_P(Mappings, LeaveTheRestOfTheBufferFree) {
  const Buffer buffer = zeroed("frames", 12, Intent::upload);
  const Mapping middle = must(buffer.map({.offset = 4, .size = 4}));
  Graph graph;
  graph.fill(buffer.slice(0, 4), 1);
  graph.fill(buffer.slice(8, 4), 3);
  const Fence fence = must(device_.submit(graph));
  std::ranges::copy(bytes_of(2U), middle.bytes().begin());
  must(fence.wait());
  run(must(device_.compile(graph)));
  EXPECT_SAME(must(buffer.map({.size = 4})).bytes(), 1U);
  EXPECT_SAME(middle.bytes(), 2U);
  EXPECT_SAME(must(buffer.map({.offset = 8})).bytes(), 3U);
}

TEST_P(Mappings, KeepARefusedUploadFromWritingItsFirstPieces) {
  reopen({.staging_size = 4096});
  const Buffer buffer = zeroed("large", 20000, Intent::upload);
  const Mapping end = must(buffer.map({.offset = 19999}));
  EXPECT_ERROR(device_.upload(buffer, bytes_of(Octets(20000, 1))), in_use, "large");
  EXPECT_SAME(octets_in(buffer.slice(0, 19999)), Octets(19999));
}

}  // namespace
}  // namespace halyard::test
