#include <gmock/gmock.h>

#include "runtime/on_fake.hpp"

namespace halyard::test {
namespace {

using testing::ElementsAre;

/// A Program that fills its slot, on a device that can rebind that.
class Rebinding : public OnFake {
 protected:
  void start(std::uint32_t max_recordings, DeviceDesc desc = {}) {
    fake_.info.rebinds = HALYARD_USAGE_TRANSFER;
    reopen(std::move(desc));
    Graph graph;
    slot_ = graph.slot("slot", 4);
    graph.fill(slot_, 7);
    program_ = must(device_.compile(graph, {.max_recordings = max_recordings}));
    cells_ = zeroed("cells", 64, Intent::upload);
    settle();
  }
  void TearDown() override {
    program_ = {};
    cells_ = {};
    OnFake::TearDown();
  }

  /// What each submission took: `R` recording, `b` rebinding, `.` neither.
  std::string submit(std::initializer_list<std::uint64_t> cells, bool wait = true) {
    std::string took;
    for (const std::uint64_t cell : cells) {
      const Fence done = must(device_.submit(program_, {{slot_, cells_.slice(4 * cell, 4)}}));
      if (wait) must(done.wait());
      const auto calls = fake_.take_calls();
      const char unless_recorded = std::ranges::count(calls, "rebind") > 0 ? 'b' : '.';
      took += std::ranges::count(calls, "record") > 0 ? 'R' : unless_recorded;
    }
    return took;
  }

  Program program_;
  Slot slot_;
  Buffer cells_;
};

TEST_F(Rebinding, ServesNeverSeenBindingsWithOneRecording) {
  start(8);
  EXPECT_EQ(submit({0, 1, 2, 2, 4}), "Rbb.b");
  EXPECT_THAT(words_in(cells_.slice(0, 24)), ElementsAre(7, 7, 7, 0, 7, 0));
  EXPECT_EQ(program_.counters().recordings, 1U);
  EXPECT_EQ(program_.counters().rebinds, 3U);
}

TEST_F(Rebinding, GivesWayToPlainReplaysOfBindingsThatComeBack) {
  start(8);
  EXPECT_EQ(submit({0, 1, 2, 0, 1, 2, 0, 1, 2}), "RbbRR....");
}

TEST_F(Rebinding, NeverRecordsAgainIfOneRecordingIsAllThatIsAllowed) {
  start(1);
  EXPECT_EQ(submit({0, 1, 0, 1}), "Rbbb");
}

TEST_F(Rebinding, LeavesPendingRecordingsAlone) {
  start(8);
  EXPECT_EQ(submit({0, 1}, false), "RR");
  fake_.step(Queue::main);
  EXPECT_EQ(submit({2, 3}, false), "bR");
  EXPECT_THAT(words_in(cells_.slice(0, 20)), ElementsAre(7, 7, 7, 7, 0));
}

TEST_F(Rebinding, ThatFailsIsMadeGoodByRecording) {
  start(8);
  submit({0});
  fake_.fail("rebind", HALYARD_UNSUPPORTED);
  EXPECT_EQ(submit({1, 2}), "Rb");
  EXPECT_THAT(words_in(cells_.slice(0, 12)), ElementsAre(7, 7, 7));
}

TEST_F(Rebinding, CanBeTurnedOff) {
  start(8, {.disable = {"update-after-bind"}});
  EXPECT_EQ(submit({0, 1, 0}), "RR.");
}

}  // namespace
}  // namespace halyard::test
