// Learning that work has finished, and mapping, without blocking.
#include <thread>

#include "conformance/conformance.hpp"

namespace halyard::test {
namespace {

HALYARD_CONFORMANCE_SUITE(Callbacks);

TEST_P(Callbacks, PollingAloneCarriesAChainOfSubmissionsAndMappings) {
  const Words start = random_words(4096, 1);
  const Buffer state = holding("state", start, Intent::read_back);
  Words expected = start;
  std::uint32_t rounds = 0;
  std::function<void()> next_round = [&] {
    Graph graph;
    advance(graph, state, ++rounds);
    expected = advanced(expected, rounds);
    must(device_.submit(graph));
    Mapping mapping = must(state.map_async({.access = Access::read}));
    must(device_.on_done(mapping.ready(), [&, mapping](const Result<>& done) mutable {
      EXPECT_OK(done);
      EXPECT_SAME(mapping.bytes(), expected);
      mapping = {};
      if (rounds < 5) next_round();
    }));
  };
  next_round();
  while (must(device_.poll()) > 0) std::this_thread::yield();
  EXPECT_EQ(rounds, 5U);
}

TEST_P(Callbacks, APendingMappingKeepsWorkOffItsRangeUntilItIsDropped) {
  const Buffer buffer = zeroed("buffer", 8, Intent::upload);
  Graph first;
  first.fill(buffer.slice(0, 4), 1);
  Graph second;
  second.fill(buffer.slice(4), 2);
  must(device_.submit(first));
  Mapping mapping = must(buffer.map_async({.size = 4}));
  EXPECT_ERROR(device_.submit(first), in_use, "buffer");
  EXPECT_OK(device_.submit(second));
  must(mapping.ready().wait());
  EXPECT_SAME(mapping.bytes(), Words{1});
  mapping = {};
  EXPECT_OK(device_.submit(first));
}

TEST_P(Callbacks, ClosingRunsThoseThatAreLeftAndThenReportsTheLoss) {
  std::vector<std::string> heard;
  {
    const Device device = must(open({.on_lost = [&](LossReason reason, std::string_view) {
      heard.emplace_back(reason == LossReason::closed ? "closed" : "failed");
    }}));
    const Buffer buffer = must(device.create_buffer({.size = 4}));
    must(device.on_done(must(device.upload(buffer, bytes_of(1U))), [&](const Result<>& done) {
      heard.emplace_back(done ? "done" : "error");
    }));
    EXPECT_TRUE(heard.empty());
  }
  EXPECT_EQ(heard, (std::vector<std::string>{"done", "closed"}));
}

TEST_P(Callbacks, BadRequestsAreRefused) {
  const auto never = [](const Result<>&) { ADD_FAILURE() << "a refused callback ran"; };
  const Fence foreign = must(must(open()).submit(Graph{}));
  EXPECT_ERROR(device_.on_done(foreign, never), invalid_argument, "fence", "another device");
  EXPECT_ERROR(device_.on_done({}, nullptr), invalid_argument, "no callback");
  EXPECT_ERROR(Device().on_done({}, never), invalid_argument, "empty");
  EXPECT_ERROR(Device().poll(), invalid_argument, "empty");
  EXPECT_ERROR(zeroed("far", 4).map_async(), invalid_argument, "far", "cannot be mapped");
  EXPECT_ERROR(zeroed("near", 4, Intent::upload).map_async({.size = 5}), out_of_range, "near");
  EXPECT_ERROR(Buffer().map_async(), invalid_argument, "empty");
}

}  // namespace
}  // namespace halyard::test
