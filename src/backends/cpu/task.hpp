#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <span>

#include "halyard/backend.h"
#include "halyard/cpu_kernel.h"

namespace halyard::cpu {

class Spans;

inline constexpr std::size_t kCacheLine = 64;

/// Groups `first` to `end - 1`.
struct Groups {
  std::uint64_t first = 0;
  std::uint64_t end = 0;

  std::uint64_t size() const { return end - first; }
  /// One of `count` pieces that differ in size by one at most.
  Groups piece(std::uint64_t index, std::uint64_t count) const {
    const std::uint64_t each = size() / count;
    const std::uint64_t larger = size() % count;
    const std::uint64_t start = first + (each * index) + (index < larger ? index : larger);
    return {start, start + each + (index < larger ? 1 : 0)};
  }
};

/// Workers `first` to `first + size - 1`.
struct Team {
  std::uint16_t first = 0;
  std::uint16_t size = 1;
};

/// A dispatch of one group in a fused chain.
struct Step {
  HalyardCpuKernel function = nullptr;
  HalyardCpuDispatch dispatch{};
};

/// One command, as workers run it. Copies and fills are kernels too, and a join has no groups.
///
/// Submissions run one after another, so a task is never under way twice at once, and holds its own
/// state. Whoever made it ready, took it from a list or ended its last group may change it.
struct alignas(kCacheLine) Task {
  HalyardCpuKernel function = nullptr;
  HalyardCpuDispatch dispatch{};

  // All else that a step of a chain reads is in this second cache line.
  std::uint64_t groups = 0;
  /// Its only successor, if that has no other predecessor.
  Task* follower = nullptr;
  /// Where an indirect dispatch's three counts are.
  const std::byte* counts = nullptr;
  /// The last run of its recording for which `group_ns` holds. Zero until it has been timed.
  std::uint64_t trusted_until = 0;
  float group_ns = 0;
  /// Its share of the workers, were they divided among the commands of its level. Only a hint.
  Team team;
  /// The workgroups in each of its groups: none for a transfer, and many for a fused chain.
  std::uint32_t workgroups = 0;
  /// Its index in the plan, if it is to be noted in `spans`.
  std::uint32_t timed_command = HALYARD_NO_INDEX;

  std::uint32_t predecessors = 0;
  /// How many of them have finished in this run. It is atomic while they run.
  std::uint32_t arrived = 0;
  Task* next_ready = nullptr;

  /// Only the task that ends a recording has none.
  std::span<Task*> successors;
  /// What a group of its kernel last took, in any task.
  std::atomic<float>* kernel_group_ns = nullptr;
  Spans* spans = nullptr;
  /// For a fused chain that is timed, each step's index in the plan.
  std::span<const std::uint32_t> step_commands;
};

}  // namespace halyard::cpu
