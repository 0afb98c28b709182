#include "plan/patches.hpp"

#include <algorithm>

namespace halyard::plan {
namespace {

void find_late_push(const Work& work, Plan& plan) {
  for (std::uint32_t index = 0; index < plan.commands.size(); ++index) {
    if (plan.origins[index] == kNone) continue;
    const std::uint32_t number = work.commands[plan.origins[index]].number;
    const auto late = std::ranges::lower_bound(work.late_push, number, {}, &LatePush::command);
    if (late != work.late_push.end() && late->command == number) {
      plan.patches.push.push_back({index, *late});
    }
  }
}

void find_open_ranges(Plan& plan) {
  const auto note = [](HalyardRange& range, std::uint32_t index, std::vector<Patches::Open>& all) {
    if ((range.size & kOpenEnded) == 0) return;
    range.size &= ~kOpenEnded;
    all.push_back({index, range.size});
  };
  for (std::uint32_t index = 0; index < plan.ranges.size(); ++index) {
    note(plan.ranges[index], index, plan.patches.ranges);
  }
  for (std::uint32_t index = 0; index < plan.bindings.descriptors.size(); ++index) {
    note(plan.bindings.descriptors[index].range, index, plan.patches.descriptors);
  }
}

}  // namespace

void find_patches(const Work& work, Plan& plan) {
  plan.patches.push.clear();
  plan.patches.ranges.clear();
  plan.patches.descriptors.clear();
  if (!work.late_push.empty()) find_late_push(work, plan);
  if (work.has_open_ranges) find_open_ranges(plan);
}

void apply_patches(std::span<const std::byte> push, std::span<const std::uint64_t> growth,
                   Plan& plan) {
  for (const auto& [command, bytes] : plan.patches.push) {
    std::ranges::copy(push.subspan(bytes.from, bytes.size),
                      plan.push.begin() + plan.commands[command].push.first + bytes.offset);
  }
  const auto resize = [&](HalyardRange& range, std::uint64_t least_size) {
    range.size = least_size + growth[range.resource];
  };
  for (const auto& [index, least] : plan.patches.ranges) resize(plan.ranges[index], least);
  for (const auto& [index, least] : plan.patches.descriptors) {
    resize(plan.bindings.descriptors[index].range, least);
  }
}

}  // namespace halyard::plan
