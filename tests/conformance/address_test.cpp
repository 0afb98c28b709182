#include "conformance/conformance.hpp"

namespace halyard::test {
namespace {

class Addresses : public Conformance {
 protected:
  void SetUp() override {
    Conformance::SetUp();
    if (!device_) return;
    SKIP_WITHOUT(capability::buffer_address);
  }

  void advance_at(Graph& graph, const Buffer& buffer, std::uint32_t salt,
                  const List<Touch>& touches) {
    const AddressPush push{must(buffer.address()), static_cast<std::uint32_t>(buffer.size() / 4),
                           salt};
    graph.dispatch(kernel("advance_at"),
                   {.groups = groups_over(buffer), .push = bytes_of(push), .touches = touches});
  }
};
INSTANTIATE_TEST_SUITE_P(, Addresses, testing::ValuesIn(devices_under_test()), device_suffix);

TEST_P(Addresses, WithTouchesAreOrderedOnlyAgainstThoseBytes) {
  const Buffer first = holding("first", Words(100, 1));
  const Buffer second = holding("second", Words(100, 2), Intent::read_back);
  Graph graph;
  advance_at(graph, first, 1, {{first}});
  advance(graph, first, 2);
  advance_at(graph, second, 3, {{second}});
  advance_at(graph, second, 4, {{second}});
  const Program program = must(device_.compile(graph));
  must(device_.submit(program));
  EXPECT_SAME(must(second.map()).bytes(), Words(100, 31));
  EXPECT_EQ(words_in(first), Words(100, 14));
  EXPECT_EQ(program.counters().barriers, barriers_between(2));
}

TEST_P(Addresses, WithoutTouchesAreOrderedAgainstEverything) {
  const Buffer state = zeroed("state", 400);
  const Buffer copy = zeroed("copy", 400);
  Graph graph;
  graph.fill(state, 1);
  advance_at(graph, state, 1, {});
  advance_at(graph, state, 2, {});
  graph.copy(state, copy);
  const Program program = must(device_.compile(graph));
  run(program);
  EXPECT_EQ(words_in(copy), Words(100, 14));
  EXPECT_EQ(program.counters().barriers, barriers_between(4));
}

TEST_P(Addresses, WithoutTouchesAreOrderedAgainstBackgroundUploadsAndMapping) {
  const Words words = random_words(1 << 16, 1);
  const Buffer state = zeroed("state", 4 * words.size(), Intent::read_back);
  Graph graph;
  advance_at(graph, state, 1, {});
  must(device_.upload(state, bytes_of(words), {.queue = Queue::transfer}));
  must(device_.submit(graph));
  EXPECT_SAME(must(state.map()).bytes(), advanced(words, 1));
}

TEST_P(Addresses, InTouchesAreKeptAliveByTheProgram) {
  Program program;
  std::uint64_t address = 0;
  {
    const Buffer hidden = holding("hidden", Words(100, 1));
    address = must(hidden.address());
    Graph graph;
    advance_at(graph, hidden, 1, {{hidden}});
    program = must(device_.compile(graph));
  }
  must(device_.wait_idle());
  const Buffer newcomer = zeroed("newcomer", 400);
  EXPECT_NE(must(newcomer.address()), address);
  run(program);
  EXPECT_EQ(words_in(newcomer), Words(100));
}

TEST_P(Addresses, InTouchesAreChecked) {
  const Buffer state = zeroed("state", 400, Intent::upload);
  Graph graph;
  advance_at(graph, state, 1, {{state.slice(4, 400)}});
  EXPECT_ERROR(verdict_on(graph), out_of_range, "touches", "state", 400);
  graph.clear();
  advance_at(graph, state, 1, {{state}});
  const Mapping mapping = must(state.map());
  EXPECT_ERROR(device_.submit(graph), in_use, "state");
}

}  // namespace
}  // namespace halyard::test
