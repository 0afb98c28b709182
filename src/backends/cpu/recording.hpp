#pragma once

#include <atomic>
#include <cstdint>
#include <optional>
#include <vector>

#include "backends/cpu/cost.hpp"
#include "backends/cpu/spans.hpp"
#include "backends/cpu/task.hpp"
#include "halyard/backend.h"

namespace halyard::cpu {

/// A plan as a graph of tasks: one for each command, one that precedes them all and one that
/// follows them all.
class Recording {
 public:
  explicit Recording(std::uint32_t workers) : workers_(workers) {}

  /// Allocates only to grow.
  void record(const HalyardPlan& plan, HalyardCounters& counters);
  void rebind(const HalyardRebindDesc& desc);

  /// Gives the first task.
  Task& begin_run(std::int64_t now_ns);
  void end_run(std::int64_t now_ns);
  Run run() const { return {run_, trial_.short_team()}; }
  void read_times(HalyardTimes& times) {
    if (spans_) spans_->read(times);
  }

 private:
  // These take the index of a command.
  void translate(const HalyardPlan& plan, std::uint32_t at, HalyardCounters& counters);
  void set_arguments(const HalyardPlan& plan, std::uint32_t at);

  void link(const HalyardPlan& plan);
  void assign_teams(const HalyardPlan& plan);
  void time_tasks(const HalyardPlan& plan);
  void fuse_chains();

  std::uint32_t workers_;
  std::vector<Task> tasks_;
  std::vector<Step> steps_;
  std::vector<std::uint32_t> step_commands_;  ///< One for each step, if it is timed.
  std::optional<Spans> spans_;
  bool timed_ = false;
  std::vector<Task*> successors_;
  std::vector<std::uint32_t> successor_counts_;
  std::vector<HalyardCpuBinding> bindings_;  ///< One for each of the plan's ranges.
  std::vector<std::uint64_t> push_;
  std::vector<std::size_t> push_starts_;  ///< For each command, in `push_`.
  std::atomic<float> transfer_group_ns_ = 0;
  std::atomic<float> timestamp_ns_ = 0;
  std::atomic<float> chain_ns_ = 0;

  std::uint64_t run_ = 0;
  SharingTrial trial_;
  std::int64_t began_ns_ = 0;
  std::int64_t took_ns_ = 0;
};

}  // namespace halyard::cpu
