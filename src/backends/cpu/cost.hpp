#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

#include "backends/cpu/task.hpp"

/// When sharing a task pays, and how its cost is learnt. Times are in nanoseconds.
namespace halyard::cpu {

/// Less work than this is done sooner than it could be handed to another core and gathered again.
inline constexpr float kHandOverNs = 800;
/// The least that each further worker adds to that, by moving cache lines.
inline constexpr float kWorkerNs = 50;
/// The most workers that a short dispatch may get. These are counts, not costs: timings vary from
/// step to step of a chain, and a team that varied with them would move its data at every step.
inline constexpr std::array<float, 4> kShortTeams{INFINITY, 4, 2, 1};
/// Work that pays for a worker of its own, however far apart the cores are.
inline constexpr float kLongSliceNs = 25'000;
/// What it takes to list one more task for another worker, and to count its end from there.
inline constexpr float kListingNs = 150;
/// The least work that is worth a claim of its own, or a thief's cold cache.
inline constexpr float kPartNs = 8'000;
inline constexpr std::uint32_t kMaxParts = 255;
inline constexpr std::uint64_t kRunsBetweenTimings = 256;

/// What workers know of the run that they are in.
struct Run {
  /// Counts from one, and leaps when tasks should time themselves again.
  std::uint64_t number = 0;
  float short_team = kShortTeams[0];

  /// A dispatch that costs less runs whole: `split_of` would not give it a second worker.
  float grain_ns() const { return short_team > 1 ? kHandOverNs : 2 * kLongSliceNs; }
};

/// How many workers a short dispatch pays for depends on how far apart the cores are, and on whose
/// data its groups read. So a recording tries each of kShortTeams now and then, and keeps the
/// fastest.
class SharingTrial {
 public:
  float short_team() const { return kShortTeams[is_trying() ? tried_ : best_]; }

  void note_run(std::int64_t took_ns) {
    if (is_trying()) note_try(took_ns);
    runs_ = (runs_ + 1) % kRunsBetweenTimings;
    if (runs_ != kStart) return;
    tried_ = tries_ = 0;
    least_ns_ = INT64_MAX;
  }

 private:
  static constexpr std::uint64_t kStart = 2;  ///< The runs before it time the tasks.
  static constexpr std::size_t kTries = 3;

  bool is_trying() const { return tried_ < kShortTeams.size(); }

  void note_try(std::int64_t took_ns) {
    if (took_ns < least_ns_) {
      least_ns_ = took_ns;
      best_ = tried_;
    }
    // One worker alone may beat two, but not a team that is far ahead of both.
    if (best_ != tried_ && took_ns / 3 > least_ns_) {
      tried_ = kShortTeams.size();
    } else if (++tries_ == kTries) {
      tries_ = 0;
      ++tried_;
    }
  }

  std::uint64_t runs_ = 0;
  std::size_t tried_ = kShortTeams.size();
  std::size_t tries_ = 0;
  std::size_t best_ = 0;
  std::int64_t least_ns_ = 0;
};

/// A slice of the groups for each of `width` workers, each in `parts` that others can steal.
struct Split {
  std::uint32_t width = 1;
  std::uint32_t parts = 1;

  bool is_whole() const { return width == 1 && parts == 1; }
};

/// As last timed.
inline float cost_of(const Task& task) {
  return static_cast<float>(static_cast<std::int64_t>(task.groups)) * task.group_ns;
}

/// The quick test that nearly all steps of a fine-grained chain stop at.
inline bool is_known_to_run_whole(const Task& task, Run run) {
  return run.number <= task.trusted_until && (task.groups == 1 || cost_of(task) < run.grain_ns());
}

/// What a task and its followers take, if they are few and have all been timed, or else infinity.
inline float cost_of_short_chain(const Task* task) {
  float total = 0;
  for (int steps = 0; task != nullptr; task = task->follower) {
    const bool known = task->counts == nullptr && (task->groups == 0 || task->trusted_until > 0);
    if (!known || ++steps > 8) return INFINITY;
    total += cost_of(*task);
  }
  return total;
}

/// Work of an unknown cost, zero, is taken to be long.
inline Split split_of(std::uint64_t groups, float group_ns, std::uint32_t team_size, Run run) {
  const float total = group_ns > 0 ? static_cast<float>(groups) * group_ns : INFINITY;
  if (total < run.grain_ns()) return {};
  const auto count = [](float wanted, std::uint64_t most) {
    return static_cast<std::uint32_t>(std::max(1.0F, std::min(wanted, static_cast<float>(most))));
  };
  // total / width + width * kWorkerNs is least at this width.
  const float ideal = std::sqrt(total / kWorkerNs);
  const float allowed = std::max(run.short_team, total / kLongSliceNs);
  const std::uint32_t width =
      count(std::min(ideal, allowed), std::min<std::uint64_t>(groups, team_size));
  return {width, count(total / static_cast<float>(width) / kPartNs,
                       std::min<std::uint64_t>(groups / width, kMaxParts))};
}

/// Takes note of a timing. One that is a surprise, as when the thread was interrupted, is believed
/// only until the next run.
inline void learn(Task& task, std::uint64_t run, std::uint64_t groups, std::int64_t took_ns) {
  const float group_ns =
      static_cast<float>(std::max<std::int64_t>(took_ns, 1)) / static_cast<float>(groups);
  const auto agrees = [&](float other) { return group_ns < 2 * other && other < 2 * group_ns; };
  // The shortest timings are mostly the clock's own noise.
  const bool tiny = static_cast<float>(task.groups) * group_ns < kHandOverNs / 4;
  task.trusted_until = run + (tiny || agrees(task.group_ns) ? kRunsBetweenTimings : 0);
  task.group_ns = group_ns;
  // Many workers read this, so it is seldom written.
  if (!agrees(task.kernel_group_ns->load(std::memory_order_relaxed))) {
    task.kernel_group_ns->store(group_ns, std::memory_order_relaxed);
  }
}

}  // namespace halyard::cpu
