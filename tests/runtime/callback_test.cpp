// When callbacks run and pending mappings are ready, on queues that move only when told to.
#include <string>

#include "runtime/on_fake.hpp"

namespace halyard::test {
namespace {

class Delivery : public OnFake {
 protected:
  void SetUp() override {
    reopen({.on_lost = [heard = heard_](LossReason reason, std::string_view) {
      *heard += reason == LossReason::failed ? "[failed]" : "[closed]";
    }});
  }

  /// Its letter is followed by an exclamation mark if the device was lost.
  void listen(const Fence& fence, char letter) {
    must(device_.on_done(fence, [heard = heard_, letter](const Result<>& done) {
      *heard += letter;
      if (!done && done.error().code == ErrorCode::device_lost) *heard += '!';
    }));
  }

  const std::shared_ptr<std::string> heard_ = std::make_shared<std::string>();
};

TEST_F(Delivery, PollRunsThoseThatAreDueInOrderAndNeverWaits) {
  const Buffer buffer = zeroed("buffer", 8);
  settle();
  const Fence first = fill(buffer.slice(0, 4), 1);
  listen(fill(buffer.slice(0, 4), 2), 'a');
  listen(first, 'b');
  listen(fill(buffer.slice(4), 3, Queue::transfer), 'c');
  listen({}, 'd');
  EXPECT_EQ(*heard_, "");
  EXPECT_EQ(must(device_.poll()), 3U);
  EXPECT_EQ(*heard_, "d");

  fake_.step(Queue::main);
  fake_.step(Queue::transfer);
  must(first.wait());
  EXPECT_EQ(*heard_, "d");
  fake_.take_calls();
  EXPECT_EQ(must(device_.poll()), 1U);
  EXPECT_EQ(take_count("wait"), 0);
  EXPECT_EQ(*heard_, "dbc");
  must(device_.wait_idle());
  EXPECT_EQ(must(device_.poll()), 0U);
  EXPECT_EQ(*heard_, "dbca");
}

TEST_F(Delivery, OneThatACallbackAddsWaitsForTheNextPoll) {
  must(device_.on_done({}, [&](const Result<>&) { listen({}, 'b'); }));
  listen({}, 'a');
  EXPECT_EQ(must(device_.poll()), 1U);
  EXPECT_EQ(*heard_, "a");
  EXPECT_EQ(must(device_.poll()), 0U);
  EXPECT_EQ(*heard_, "ab");
}

TEST_F(Delivery, ACallbackThatPollsKeepsTheOrder) {
  must(device_.on_done({}, [&](const Result<>&) {
    listen({}, 'b');
    must(device_.wait_idle());
  }));
  listen({}, 'a');
  must(device_.poll());
  EXPECT_EQ(*heard_, "ab");
}

TEST_F(Delivery, ALossReachesEachOnce) {
  const Buffer buffer = zeroed("buffer", 4, Intent::read_back);
  const Fence fence = fill(buffer, 1);
  const Mapping mapping = must(buffer.map_async());
  listen(fence, 'a');
  listen(mapping.ready(), 'b');
  fake_.lose_device();
  EXPECT_ERROR(device_.poll(), device_lost);
  EXPECT_EQ(*heard_, "[failed]a!b!");
  EXPECT_TRUE(mapping.bytes().empty());
  EXPECT_ERROR(buffer.map_async(), device_lost);
  listen(fence, 'c');
  EXPECT_ERROR(device_.wait_idle(), device_lost);
  EXPECT_EQ(*heard_, "[failed]a!b!c!");
}

TEST_F(Delivery, ClosingReportsALossThatNothingHadSeen) {
  listen(fill(zeroed("buffer", 4), 1), 'a');
  fake_.lose_device();
  close();
  EXPECT_EQ(*heard_, "[failed]a!");
}

TEST_F(Delivery, ACallbacksHandlesAreDroppedOnceItHasRun) {
  must(device_.on_done({}, [this, buffer = zeroed("buffer", 4)](const Result<>&) { close(); }));
  must(device_.wait_idle());
  EXPECT_EQ(*heard_, "[closed]");
}

TEST_F(Delivery, APendingMappingFollowsBothQueues) {
  const Buffer buffer = zeroed("buffer", 8, Intent::read_back);
  fill(buffer.slice(0, 4), 1);
  fill(buffer.slice(4), 2, Queue::transfer);
  const Mapping mapping = must(buffer.map_async());
  fake_.drain(Queue::main);
  EXPECT_FALSE(must(mapping.ready().poll()));
  EXPECT_TRUE(mapping.bytes().empty());
  fake_.drain(Queue::transfer);
  EXPECT_TRUE(must(mapping.ready().poll()));
  EXPECT_SAME(mapping.bytes(), (Words{1, 2}));
  EXPECT_EQ(take_count("wait"), 0);
}

}  // namespace
}  // namespace halyard::test
