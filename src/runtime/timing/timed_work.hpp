#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "runtime/graph/graph.hpp"
#include "runtime/timing/profiler.hpp"

namespace halyard::detail {

/// A graph's work and pipelines as a profiler needs them. With no profiler they are the graph's
/// own.
class TimedWork {
 public:
  /// `work` is the graph's, after ZeroedWork.
  TimedWork(const GraphState& graph, const plan::Work& work,
            std::shared_ptr<ProfilerState> profiler)
      : graph_(graph), untimed_(work), timing_{std::move(profiler)} {}

  Result<> prepare() { return timing_.profiler ? instrument() : Result<>(); }
  const plan::Work& work() const { return work_ ? *work_ : untimed_; }
  /// The timed variants of the graph's pipelines, or none if the graph's own are to run.
  std::vector<std::shared_ptr<Pipeline>> take_pipelines() { return std::move(pipelines_); }
  /// Marks what to measure in a plan that was made from `work`.
  Timing finish(plan::Plan& plan);

 private:
  Result<> instrument();
  /// Says why the dispatches cannot time themselves, or else makes them do so.
  Result<std::string> use_timed_variants();

  const GraphState& graph_;
  const plan::Work& untimed_;
  Timing timing_;
  ProfileMode mode_{};
  std::string note_;
  std::optional<plan::Work> work_;
  std::vector<std::shared_ptr<Pipeline>> pipelines_;
  std::vector<HalyardSpan> stripes_;
};

/// For a plan of one copy or fill, which it marks.
Timing time_transfer(std::shared_ptr<ProfilerState> profiler, std::string_view label,
                     HalyardCommand& command);

}  // namespace halyard::detail
