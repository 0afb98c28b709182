#include "conformance/conformance.hpp"
#include "support/trial.hpp"

namespace halyard::test {
namespace {

HALYARD_CONFORMANCE_SUITE(RandomGraphs);

/// Runs `work` for each seed from `first`, and stops at one that fails.
void for_seeds(const Device& device, std::uint32_t first, std::uint32_t count,
               void (*work)(Trial&)) {
  Trial trial(device);
  for (auto seed = first; seed < first + count && !testing::Test::HasFailure(); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    trial.start(seed);
    work(trial);
    trial.check();
  }
}

void replay_a_graph(Trial& trial) {
  auto& piece = trial.add_piece(true, 1 + trial.dice().below(80));
  for (int i = 0; i < 4; ++i) trial.replay(piece);
}

void submit_graphs_once(Trial& trial) {
  for (int i = 0; i < 3; ++i) trial.submit_once(trial.add_piece(true, 1 + trial.dice().below(60)));
}

void mix_everything(Trial& trial) {
  for (const bool dispatches : {true, true, false, false}) {
    trial.add_piece(dispatches, 1 + trial.dice().below(15));
  }
  for (int i = 0; i < 40; ++i) trial.do_something();
}

TEST_P(RandomGraphs, ReplayedMatchTheInterpreter) { for_seeds(device_, 0, 60, replay_a_graph); }

TEST_P(RandomGraphs, SubmittedOnceMatchTheInterpreter) {
  for_seeds(device_, 1000, 60, submit_graphs_once);
}

TEST_P(RandomGraphs, InTheOrderWrittenMatchTheInterpreter) {
  reopen({.disable = {"reorder"}, .robust = false});
  for_seeds(device_, 2000, 20, replay_a_graph);
  for_seeds(device_, 3000, 20, submit_graphs_once);
}

TEST_P(RandomGraphs, AmongUploadsAndReadsOnBothQueuesMatchTheInterpreter) {
  reopen({.staging_size = 4096});
  for_seeds(device_, 4000, 30, mix_everything);
}

}  // namespace
}  // namespace halyard::test
