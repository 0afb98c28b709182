#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "runners/runner.hpp"

namespace halyard::bench {

class Stopwatch {
 public:
  double microseconds() const {
    return std::chrono::duration<double, std::micro>(Clock::now() - start_).count();
  }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

/// In microseconds, from the start of a submission.
struct Timing {
  double host = 0;  ///< Until the submitting call returns.
  double wall = 0;  ///< Until the host has seen the work finish.
};

/// How the host learns that work is done.
enum class Waiting : std::uint8_t {
  /// Asks in a loop, which leaves out the time that the system takes to wake a thread.
  poll,
  block,
};

/// Runners take turns in blocks, so that they share any drift of the clocks.
struct Sampling {
  std::size_t blocks = 0;
  /// Untimed submissions at the start of a block: the GPU and the CPU's caches have just served
  /// another runner.
  std::size_t lead_in = 0;
  std::size_t samples = 0;  ///< In each block.
  Waiting waiting = Waiting::block;
  /// Whether a block starts only once the last runner's threads have stopped spinning.
  bool waits_for_quiet = false;

  /// How many `measure` makes for each runner.
  std::size_t submissions() const { return 1 + blocks * (lead_in + samples); }
};

double median(std::vector<double> values);
Timing median(std::span<const Timing> timings);

/// Submits once, and waits.
Timing time_submission(Job& job, Waiting waiting, std::size_t slot_set = 0);

/// Throws unless the job's outputs for a slot set are `expected`.
void check_outputs(Job& job, const Workload& workload, std::size_t slot_set,
                   const Outputs& expected, std::string_view runner);

/// The median for each runner. Throws unless each gives the CPU's results, and so the others'.
std::vector<Timing> measure(const Workload& workload, std::span<Runner* const> runners,
                            const Sampling& sampling);

// The two halves of `measure`, for jobs of different workloads that are to be compared.
std::unique_ptr<Job> load_checked(const Workload& workload, Runner& runner, const Outputs& expected,
                                  Waiting waiting);
std::vector<Timing> take_turns(std::span<const std::unique_ptr<Job>> jobs, const Sampling& sampling,
                               std::size_t slot_sets = 1);

}  // namespace halyard::bench
