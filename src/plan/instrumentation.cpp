#include "plan/instrumentation.hpp"

#include <algorithm>
#include <bit>

#include "halyard/bytes.hpp"

namespace halyard::plan {

std::vector<HalyardSpan> assign_stripes(const Work& work, bool narrow_clock) {
  constexpr std::uint64_t kGroupsToAStripe = 16;
  std::vector<HalyardSpan> stripes;
  stripes.reserve(work.commands.size());
  std::uint32_t next = 0;
  for (const Command& command : work.commands) {
    std::uint64_t number = command.kind == HALYARD_COMMAND_DISPATCH_INDIRECT ? kMostStripes : 0;
    if (command.kind == HALYARD_COMMAND_DISPATCH) {
      std::uint64_t groups = 1;
      for (const std::uint32_t side : command.groups) {
        groups = std::min(groups * side, kMostStripes * kGroupsToAStripe);
      }
      number =
          std::max<std::uint64_t>(std::bit_ceil(groups / kGroupsToAStripe), narrow_clock ? 2 : 1);
    }
    if (number != 0) next = static_cast<std::uint32_t>(align_up(next, number));
    stripes.push_back({next, static_cast<std::uint32_t>(number)});
    next += stripes.back().count;
  }
  return stripes;
}

void push_stripes(std::span<const HalyardSpan> stripes, std::uint64_t address, Work& work) {
  std::vector<std::byte> push;
  for (std::size_t index = 0; index < work.commands.size(); ++index) {
    Command& command = work.commands[index];
    const auto own = slice(work.push, command.push);
    command.push.first = count(push);
    push.insert(push.end(), own.begin(), own.end());
    const auto [first, number] = stripes[index];
    if (number == 0) continue;

    const std::uint64_t where =
        address + (place_of_stripe(first) * sizeof(Stripe)) + std::countr_zero(number);
    command.push.count = timed_push_size(command.push.count);
    push.resize(command.push.first + command.push.count);
    std::ranges::copy(bytes_of(where), push.end() - sizeof(where));
  }
  work.push = std::move(push);
}

void isolate(Work& work) {
  for (Command& command : work.commands) command.touches_everything = !follows_pass(command.kind);
}

}  // namespace halyard::plan
