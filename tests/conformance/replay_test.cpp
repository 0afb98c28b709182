#include "conformance/conformance.hpp"

namespace halyard::test {
namespace {

/// A graph that computes `output` from `input` and a fixed buffer.
class Replay : public Conformance {
 protected:
  static constexpr std::uint64_t kSize = 4096;

  void SetUp() override {
    Conformance::SetUp();
    if (!device_) return;
    weights_ = holding("weights", random_words(kSize / 4, 0));
    input_ = graph_.slot("input", kSize);
    output_ = graph_.slot("output", kSize);
    combine(graph_, input_, weights_, output_, 1);
  }
  void TearDown() override {
    graph_.clear();
    weights_ = {};
    Conformance::TearDown();
  }

  Buffer input_from(std::uint32_t seed) const {
    return holding("source", random_words(kSize / 4, seed));
  }
  static Words output_from(std::uint32_t seed) {
    return combined(random_words(kSize / 4, seed), random_words(kSize / 4, 0), kSize / 4, 1);
  }

  /// What submitting a Program says about the slots, having checked that a one-shot agrees.
  Result<Fence> verdict_on_slots(const List<SlotBinding>& slots) const {
    auto replayed = device_.submit(must(device_.compile(graph_)), slots);
    const auto once = device_.submit(graph_, slots);
    EXPECT_TRUE(replayed ? succeeded(error_of(once))
                         : failed_with(error_of(once), replayed.error().code, {}));
    return replayed;
  }

  Graph graph_;
  Buffer weights_;
  Slot input_;
  Slot output_;
};
INSTANTIATE_TEST_SUITE_P(, Replay, testing::ValuesIn(devices_under_test()), device_suffix);

TEST_P(Replay, CarriesContentsOverWithHundredsInFlight) {
  const Buffer state = zeroed("state", 16);
  Graph graph;
  advance(graph, state, 1);
  const Program program = must(device_.compile(graph, {.label = "counter"}));
  Words expected(4);
  for (int i = 0; i < 300; ++i) {
    must(device_.submit(program));
    expected = advanced(expected, 1);
  }
  EXPECT_EQ(words_in(state), expected);
  EXPECT_EQ(program.label(), "counter");
  EXPECT_EQ(program.counters().recordings, 1U);
  EXPECT_EQ(program.counters().submissions, 300U);
}

TEST_P(Replay, IsUntouchedByLaterChangesToTheGraph) {
  const Program program = must(device_.compile(graph_));
  graph_.fill(output_, 0);
  const Buffer output = zeroed("result", kSize);
  run(program, {{output_, output}, {input_, input_from(1)}});
  EXPECT_SAME(words_in(output), output_from(1));
  graph_.clear();
  weights_ = {};
  run(program, {{input_, input_from(2)}, {output_, output}});
  EXPECT_SAME(words_in(output), output_from(2));
}

TEST_P(Replay, RecordsOnceForEachSetOfRotatingBuffers) {
  const Program program = must(device_.compile(graph_));
  const Buffer outputs = zeroed("outputs", 3 * kSize);
  const std::vector<Buffer> inputs{input_from(0), input_from(0), input_from(0)};
  const std::uint64_t planning = program.counters().planning_nanoseconds;
  for (std::uint32_t frame = 0; frame < 12; ++frame) {
    must(device_.upload(inputs[frame % 3], bytes_of(random_words(kSize / 4, frame))));
    must(device_.submit(program, {{input_, inputs[frame % 3]},
                                  {output_, outputs.slice(frame % 3 * kSize, kSize)}}));
  }
  for (std::uint32_t i = 0; i < 3; ++i)
    EXPECT_SAME(words_in(outputs.slice(i * kSize, kSize)), output_from(9 + i));
  EXPECT_LE(program.counters().recordings, 3U);
  EXPECT_EQ(program.counters().planning_nanoseconds, planning);
}

TEST_P(Replay, GivesEachSubmissionItsOwnBuffersThoughTheyAreDroppedInFlight) {
  for (const std::uint32_t max_recordings : {1, 8}) {
    const Program program = must(device_.compile(graph_, {.max_recordings = max_recordings}));
    std::vector<Buffer> outputs;
    for (std::uint32_t i = 0; i < 20; ++i) {
      outputs.push_back(zeroed("result", kSize));
      must(device_.submit(program, {{input_, input_from(i)}, {output_, outputs.back()}}));
    }
    for (std::uint32_t i = 0; i < 20; ++i) EXPECT_SAME(words_in(outputs[i]), output_from(i)) << i;
  }
}

TEST_P(Replay, DoesNotMistakeANewBufferForADeadOneAtTheSameAddress) {
  const Program program = must(device_.compile(graph_));
  const Buffer output = zeroed("result", kSize);
  for (std::uint32_t i = 0; i < 12; ++i) {
    run(program, {{input_, input_from(i)}, {output_, output}});
    must(device_.wait_idle());
    EXPECT_SAME(words_in(output), output_from(i)) << i;
  }
}

TEST_P(Replay, TellsApartTheSameBuffersInSwappedSlots) {
  const Program program = must(device_.compile(graph_));
  const Buffer ping = input_from(1);
  const Buffer pong = zeroed("pong", kSize);
  Words expected = random_words(kSize / 4, 1);
  for (int i = 0; i < 6; ++i) {
    must(device_.submit(program,
                        {{i % 2 ? output_ : input_, ping}, {i % 2 ? input_ : output_, pong}}));
    expected = combined(expected, random_words(kSize / 4, 0), kSize / 4, 1);
  }
  EXPECT_SAME(words_in(ping), expected);
}

TEST_P(Replay, NeedsEverySlotThatIsUsedExactlyOnce) {
  graph_.slot("spare", 4);
  const Buffer input = input_from(1);
  const Buffer output = zeroed("result", kSize);
  EXPECT_ERROR(verdict_on_slots({{input_, input}}), binding_mismatch, "output");
  EXPECT_ERROR(verdict_on_slots({{input_, input}, {output_, output}, {input_, input}}),
               binding_mismatch, "input");
  EXPECT_OK(verdict_on_slots({{input_, input}, {output_, output}}));

  const Program program = must(device_.compile(graph_));
  run(program, {{input_, input}, {output_, output}});
  EXPECT_ERROR(device_.submit(program), binding_mismatch, "input") << "bindings must not linger";
}

TEST_P(Replay, RefusesARangeThatDoesNotSuitItsSlot) {
  const Buffer input = input_from(1);
  const Buffer large = zeroed("large", 5000);
  const auto verdict = [&](const Range& range) {
    return verdict_on_slots({{input_, input}, {output_, range}});
  };
  EXPECT_ERROR(verdict(large), binding_mismatch, "output", "large", 5000, kSize);
  EXPECT_ERROR(verdict(large.slice(0, 100)), binding_mismatch, "output", "large", 100, kSize);
  EXPECT_ERROR(verdict(large.slice(2, kSize)), misaligned, "output", "large", 2,
               limits().storage_alignment);
  EXPECT_ERROR(verdict(large.slice(1024, kSize)), out_of_range, "output", "large", 5000);
  EXPECT_ERROR(verdict(graph_.transient("scratch", kSize)), invalid_argument, "output");
  EXPECT_ERROR(verdict({}), invalid_argument, "output");
}

TEST_P(Replay, RefusesASlotThatIsNotItsOwn) {
  const Buffer input = input_from(1);
  const Buffer output = zeroed("result", kSize);
  Graph other;
  EXPECT_ERROR(verdict_on_slots({{other.slot("input", kSize), input}, {output_, output}}),
               invalid_argument, "slot");
  EXPECT_ERROR(verdict_on_slots({{Slot{}, input}, {output_, output}}), invalid_argument, "Slot",
               "empty");

  const Program program = must(device_.compile(graph_));
  EXPECT_ERROR(
      device_.submit(program,
                     {{input_, input}, {output_, output}, {graph_.slot("late", kSize), input}}),
      invalid_argument, "slot");
}

TEST_P(Replay, RefusesSharedBytesWhereEitherSideIsWritten) {
  const Buffer both = zeroed("both", 2 * kSize);
  const Range low = both.slice(0, kSize);
  EXPECT_ERROR(verdict_on_slots({{input_, low}, {output_, low}}), overlap, "input", "output");
  EXPECT_ERROR(verdict_on_slots({{input_, low}, {output_, both.slice(kSize - alignment(), kSize)}}),
               overlap, "input", "output");
  EXPECT_ERROR(verdict_on_slots({{input_, low}, {output_, weights_}}), overlap, "output",
               "weights");
  EXPECT_OK(verdict_on_slots({{input_, low}, {output_, both.slice(kSize)}}));
  EXPECT_OK(verdict_on_slots({{input_, weights_}, {output_, low}}));
  EXPECT_SAME(words_in(low), output_from(0));

  graph_.fill(weights_.slice(kSize - 1), 0);
  EXPECT_ERROR(verdict_on_slots({{input_, weights_}, {output_, low}}), overlap, "input", "weights");
}

TEST_P(Replay, LetsASlotUseTheGapBetweenAFixedBuffersRanges) {
  const Buffer arena = zeroed("arena", 3 * kSize);
  graph_.fill(arena.slice(0, kSize), 1);
  graph_.fill(arena.slice(2 * kSize), 2);
  EXPECT_OK(verdict_on_slots({{input_, input_from(1)}, {output_, arena.slice(kSize, kSize)}}));
  EXPECT_SAME(words_in(arena.slice(kSize, kSize)), output_from(1));
}

}  // namespace
}  // namespace halyard::test
