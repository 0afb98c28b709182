#include "plan/parts.hpp"

#include <algorithm>
#include <optional>

namespace halyard::plan {
namespace {

// What drivers take to record things, in draws.
constexpr std::uint64_t kCommandCost = 4;  ///< Of any command outside a pass.
constexpr std::uint64_t kBarrierCost = 8;
/// A smaller part takes about as long as waking a thread and starting a command buffer.
constexpr std::uint64_t kLeastPartCost = 512;
/// With more parts than threads, a thread that wakes late takes fewer.
constexpr std::uint64_t kPartsPerThread = 2;

/// Calls `visit(level, index, followers)` for each command that follows no other.
template <class Visit>
void for_each_leader(const Work& work, const Plan& plan, Visit visit) {
  for (std::uint32_t level = 0; level < plan.levels.size(); ++level) {
    const auto [first, size] = plan.levels[level].commands;
    for (std::uint32_t index = first; index < first + size;) {
      const std::uint32_t followers = work.commands[plan.origins[index]].followers;
      visit(level, index, followers);
      index += 1 + followers;
    }
  }
}

void uncut(Plan& plan) {
  for (const HalyardPart& part : plan.parts) plan.commands[part.commands.first].changes = 0;
  plan.parts.clear();
}

void cut_before(std::uint32_t index, Plan& plan) {
  if (index == 0) return;
  if (plan.parts.empty()) plan.parts.push_back({.pass = kNone});
  plan.parts.push_back({.commands = {index}, .pass = kNone});
  plan.commands[index].changes = HALYARD_CHANGES_ALL;
}

/// Fills in all but the parts' first commands.
void describe_parts(const Work& work, Plan& plan) {
  if (plan.parts.empty()) return;
  auto part = plan.parts.begin();
  for_each_leader(
      work, plan, [&](std::uint32_t level, std::uint32_t index, std::uint32_t followers) {
        const auto extend = [&](std::uint32_t end) {
          if (end <= index) return;
          part->commands.count = end - part->commands.first;
          part->levels.count = level + 1 - part->levels.first;
        };
        while (part + 1 != plan.parts.end() && part[1].commands.first <= index + followers) {
          extend(part[1].commands.first);
          ++part;
          part->levels.first = level;
          if (part->commands.first != index) part->pass = index;
        }
        extend(index + 1 + followers);
      });
}

}  // namespace

void cut_for_threads(const Work& work, std::uint32_t threads, Plan& plan) {
  plan.parts.clear();
  if (threads < 2) return;
  const auto cost_of = [&](std::uint32_t level, std::uint32_t index) {
    return kCommandCost + (plan.levels[level].commands.first == index ? kBarrierCost : 0);
  };
  std::uint64_t total = 0;
  for_each_leader(work, plan,
                  [&](std::uint32_t level, std::uint32_t index, std::uint32_t followers) {
                    total += cost_of(level, index) + followers;
                  });
  const std::uint64_t parts = std::min(total / kLeastPartCost, threads * kPartsPerThread);
  if (parts < 2) return;

  const std::uint64_t each = (total + parts - 1) / parts;
  std::uint64_t spent = 0;  // In the current part.
  for_each_leader(work, plan,
                  [&](std::uint32_t level, std::uint32_t index, std::uint32_t followers) {
                    if (spent >= each) {
                      cut_before(index, plan);
                      spent = 0;
                    }
                    spent += cost_of(level, index) + followers;
                    // One thread numbers all of a pass's occlusion queries.
                    if (followers == 0 ||
                        work.graphics.passes[plan.commands[index].detail].occlusion_queries > 0) {
                      return;
                    }
                    while (spent > each) {
                      spent = std::min<std::uint64_t>(spent - each, followers);
                      cut_before(index + 1 + followers - static_cast<std::uint32_t>(spent), plan);
                    }
                  });
  describe_parts(work, plan);
}

/// An occlusion query cannot span command buffers, so a part starts with the query unless the query
/// alone is too long.
void cut_by_count(const Work& work, std::uint32_t most, Plan& plan) {
  uncut(plan);
  std::uint32_t in_part = 0;
  std::optional<std::uint32_t> in_query;  // The draws so far of one that is open.
  for (std::uint32_t index = 0; index < plan.commands.size(); ++index) {
    const HalyardCommand& command = plan.commands[index];
    if (command.kind == HALYARD_COMMAND_BEGIN_OCCLUSION_QUERY) in_query = 0;
    if (command.kind == HALYARD_COMMAND_END_OCCLUSION_QUERY) in_query.reset();
    if (command.kernel == kNone) continue;
    if (++in_part == most) {
      const bool takes_query = in_query && *in_query + 1 < most;
      in_part = takes_query ? *in_query : 0;
      cut_before(takes_query ? index - in_part - 1 : index, plan);
    }
    if (in_query) ++*in_query;
  }
  describe_parts(work, plan);
}

}  // namespace halyard::plan
