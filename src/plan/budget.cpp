#include "plan/budget.hpp"

#include <algorithm>
#include <iterator>

namespace halyard::plan {
namespace {

/// Zero for what is no transient.
std::uint64_t bytes_of_transient(const Work& work, std::uint32_t resource) {
  const Resource& it = work.resources[resource];
  if (!it.transient) return 0;
  return it.texture == kNone ? it.size : texel_bytes_of(work.graphics.textures[it.texture].shape);
}

/// The most bytes that are alive at once, if each command runs at the time `time_of` gives it.
template <class TimeOf>
std::uint64_t peak_of(const Work& work, BudgetScratch& scratch, TimeOf time_of) {
  scratch.transients.clear();
  scratch.transients.resize(work.resources.size());
  for (std::uint32_t command = 0; command < work.commands.size(); command = work.after(command)) {
    for (const Use& use : slice(work.uses, work.commands[command].uses)) {
      BudgetScratch::Transient& it = scratch.transients[use.resource];
      it.first = std::min(it.first, time_of(command));
      it.last = std::max(it.last, time_of(command));
    }
  }
  scratch.changes.assign(work.commands.size() + 1, 0);
  for (std::uint32_t resource = 0; resource < work.resources.size(); ++resource) {
    const BudgetScratch::Transient& it = scratch.transients[resource];
    if (it.first == kNone) continue;
    const std::uint64_t bytes = bytes_of_transient(work, resource);
    scratch.changes[it.first] += bytes;
    scratch.changes[it.last + 1] -= bytes;
  }
  std::uint64_t alive = 0;
  std::uint64_t peak = 0;
  for (const std::uint64_t change : scratch.changes) peak = std::max(peak, alive += change);
  return peak;
}

std::uint64_t peak_as_written(const Work& work, BudgetScratch& scratch) {
  return peak_of(work, scratch, [](std::uint32_t command) { return command; });
}

}  // namespace

bool exceeds_budget(const Work& work, std::span<const std::uint32_t> levels, std::uint64_t budget,
                    BudgetScratch& scratch) {
  std::uint64_t total = 0;
  for (std::uint32_t resource = 0; resource < work.resources.size(); ++resource) {
    total += bytes_of_transient(work, resource);
  }
  if (total <= budget) return false;
  const std::uint64_t peak =
      peak_of(work, scratch, [&](std::uint32_t command) { return levels[command]; });
  return peak > budget && peak - budget > peak_as_written(work, scratch);
}

MemoryBudget::MemoryBudget(const Work& work, std::uint64_t budget, BudgetScratch& scratch)
    : work_(work), scratch_(scratch), free_(&scratch.nodes) {
  free_[0] = peak_as_written(work, scratch) + budget;
}

std::uint32_t MemoryBudget::admit(std::uint32_t command, std::uint32_t level) {
  const auto uses = slice(work_.uses, work_.commands[command].uses);
  for (const Use& use : uses) {
    std::uint32_t& ready = scratch_.transients[use.resource].ready;
    if (ready == kNone) ready = take(bytes_of_transient(work_, use.resource), level);
    level = std::max(level, ready);
  }
  for (const Use& use : uses) {
    BudgetScratch::Transient& it = scratch_.transients[use.resource];
    it.busy = std::max(it.busy, level);
    if (it.last != command || !work_.resources[use.resource].transient) continue;
    it.last = kNone;  // The command may use it again.
    free_[it.busy + 1] += bytes_of_transient(work_, use.resource);
  }
  return level;
}

std::uint32_t MemoryBudget::take(std::uint64_t bytes, std::uint32_t wanted) {
  std::uint32_t ready = 0;
  // The pool has what the order written needs, so it cannot run dry.
  while (bytes > 0) {
    auto share = free_.upper_bound(wanted);
    if (share != free_.begin()) share = std::prev(share);
    ready = std::max(ready, share->first);
    const std::uint64_t taken = std::min(bytes, share->second);
    bytes -= taken;
    share->second -= taken;
    if (share->second == 0) free_.erase(share);
  }
  return ready;
}

}  // namespace halyard::plan
