#include "plan/ordering.hpp"

#include <algorithm>

namespace halyard::plan {
namespace {

/// Other commands keep their order.
bool is_dispatch(const Command& command) { return command.kernel != kNone; }

/// The first of the level's commands so far that has the same kernel and ranges.
std::uint32_t first_twin(const Work& work, std::uint32_t index, IndexTable& twins) {
  const Command& command = work.commands[index];
  const auto ranges = slice(work.ranges, command.ranges);
  std::uint64_t hash = command.kernel;
  for (const HalyardRange& range : ranges) hash = mix(hash, range);
  return twins.intern(hash, index, [&](std::uint32_t other) {
    return work.commands[other].kernel == command.kernel &&
           std::ranges::equal(slice(work.ranges, work.commands[other].ranges), ranges, same_range);
  });
}

void sort_level(const Work& work, std::uint32_t first_kernel, std::uint32_t last_kernel,
                OrderScratch& scratch, std::span<std::uint32_t> level) {
  scratch.twins.clear();
  scratch.keys.clear();
  for (const std::uint32_t index : level) {
    const std::uint32_t kernel = work.commands[index].kernel;
    if (!is_dispatch(work.commands[index])) {
      scratch.keys.emplace_back(0, 0, 0, index);
      continue;
    }
    std::uint64_t rank = 2 + std::uint64_t{work.kernels[kernel].layout};
    if (kernel == first_kernel) rank = 1;
    if (kernel == last_kernel) rank = UINT64_MAX;
    scratch.keys.emplace_back(rank, kernel, first_twin(work, index, scratch.twins), index);
  }
  if (std::ranges::is_sorted(scratch.keys)) return;
  std::ranges::sort(scratch.keys);
  std::ranges::transform(scratch.keys, level.begin(), [](auto& key) { return std::get<3>(key); });
}

}  // namespace

void order_levels(const Work& work, std::uint32_t level_count, OrderScratch& scratch,
                  Buckets& levels) {
  if (std::ranges::count(work.kernels, HALYARD_STAGE_COMPUTE, &Kernel::stages) == 0) return;
  scratch.last_level.clear();
  scratch.last_level.resize(work.kernels.size());
  const auto for_each_kernel = [&](std::uint32_t level, auto visit) {
    for (const std::uint32_t index : levels[level]) {
      if (is_dispatch(work.commands[index])) visit(work.commands[index].kernel);
    }
  };

  std::uint32_t bound = kNone;
  for (std::uint32_t level = 0; level < level_count; ++level) {
    if (levels[level].size() > 1) {
      const std::uint32_t next = level + 1;
      if (next < level_count) {
        for_each_kernel(next, [&](std::uint32_t kernel) { scratch.last_level[kernel] = next; });
      }
      std::uint32_t handed_on = kNone;
      for_each_kernel(level, [&](std::uint32_t kernel) {
        if (kernel != bound && scratch.last_level[kernel] == next) handed_on = kernel;
      });
      sort_level(work, bound, handed_on, scratch, levels[level]);
    }
    for_each_kernel(level, [&](std::uint32_t kernel) { bound = kernel; });
  }
}

}  // namespace halyard::plan
