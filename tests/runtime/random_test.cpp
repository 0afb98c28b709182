#include <array>
#include <future>

#include "runtime/on_fake.hpp"
#include "support/trial.hpp"

namespace halyard::test {
namespace {

/// Random copies and fills, which the fake runs in any order that the plan and the waits allow.
class AnyOrder : public OnFake {
 protected:
  void run_graphs(std::uint32_t first_seed) {
    Trial trial(device_);
    for (auto seed = first_seed; seed < first_seed + 150 && !HasFailure(); ++seed) {
      SCOPED_TRACE("seed " + std::to_string(seed));
      trial.start(seed);
      auto& piece = trial.add_piece(false, 1 + trial.dice().below(60));
      trial.replay(piece);
      trial.submit_once(piece);
      trial.replay(piece);
      trial.check();
    }
  }

  void run_both_queues(std::uint32_t first_seed) {
    Trial trial(device_);
    for (auto seed = first_seed; seed < first_seed + 60 && !HasFailure(); ++seed) {
      SCOPED_TRACE("seed " + std::to_string(seed));
      trial.start(seed);
      for (int i = 0; i < 4; ++i) trial.add_piece(false, 1 + trial.dice().below(8));
      // One queue runs as far ahead as it may, and they trade places now and then.
      Queue eager = Queue::main;
      for (int i = 0; i < 60; ++i) {
        trial.do_something();
        if (trial.dice().one_in(8)) eager = eager == Queue::main ? Queue::transfer : Queue::main;
        if (trial.dice().one_in(2)) fake_.drain(eager);
      }
      trial.check();
    }
  }
};

TEST_F(AnyOrder, WithinLevelsGivesTheInOrderResult) { run_graphs(0); }

TEST_F(AnyOrder, AllowedByDependenciesGivesTheInOrderResult) {
  fake_.info.plan_parts = HALYARD_PLAN_DEPENDENCIES;
  reopen();
  run_graphs(1000);
}

TEST_F(AnyOrder, AllowedByDependenciesWithoutReorderOrRoomGivesTheInOrderResult) {
  fake_.info.plan_parts = HALYARD_PLAN_DEPENDENCIES;
  fake_.info.max_buffer_size = 4200;
  reopen({.disable = {"reorder"}});
  run_graphs(2000);
}

TEST_F(AnyOrder, OfTwoQueuesGivesTheInOrderResult) { run_both_queues(3000); }

TEST_F(AnyOrder, OfTwoQueuesWithUnifiedMemoryAndLittleStagingGivesTheInOrderResult) {
  fake_.info.unified_memory = 1;
  reopen({.staging_size = 4096});
  run_both_queues(4000);
}

TEST_F(AnyOrder, OfThreadsGivesEachItsInOrderResult) {
  reopen({.staging_size = 4096});
  std::array<std::future<void>, 3> threads;
  std::uint32_t seed = 5000;
  for (auto& thread : threads) {
    thread =
        std::async(std::launch::async, [this, first = seed += 100] { run_both_queues(first); });
  }
  for (auto& thread : threads) thread.get();
}

}  // namespace
}  // namespace halyard::test
