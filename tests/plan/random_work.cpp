#include "plan/random_work.hpp"

#include <algorithm>
#include <array>

namespace halyard::plan {
namespace {

constexpr std::array<HalyardPlace, 3> kPlaces{{{.binding = 0}, {.binding = 1}, {.binding = 2}}};

constexpr std::array<std::uint32_t, 1> kSets{0};

/// Kernel n has n % 4 bindings, and the last four have another layout.
void add_kernels(Work& work) {
  for (std::uint32_t kernel = count(work.kernels); kernel < 12; ++kernel) {
    work.kernels.push_back({kernel / 8, std::span(kPlaces).first(kernel % 4),
                            std::span(kSets).first(kernel % 4 > 0 ? 1 : 0)});
  }
  work.layout_count = 2;
}

Command& add(Work& work, std::span<const Use> uses) {
  const auto size = static_cast<std::uint32_t>(uses.size());
  add_kernels(work);
  work.commands.push_back({.kind = HALYARD_COMMAND_DISPATCH,
                           .kernel = size,
                           .ranges = {count(work.ranges), size},
                           .uses = {count(work.uses), size}});
  for (const Use& use : uses) {
    work.uses.push_back(use);
    work.ranges.push_back({use.resource, use.begin, use.end - use.begin});
  }
  return work.commands.back();
}

}  // namespace

void add_dispatch(Work& work, std::initializer_list<Use> uses) { add(work, uses); }

Work random_work(unsigned seed) {
  std::mt19937 random(seed);
  const auto below = [&](std::uint64_t bound) {
    return static_cast<std::uint32_t>(random() % bound);
  };
  Work work;
  for (std::uint32_t index = 0, total = 1 + below(24); index < total; ++index) {
    work.resources.push_back({.size = 1 + below(100), .transient = below(2) == 0});
  }

  for (std::uint32_t index = 0, total = 1 + below(60); index < total; ++index) {
    const bool transfer = below(4) == 0;
    std::vector<Use> uses(transfer ? 2 : below(4));
    for (Use& use : uses) {
      use.resource = below(work.resources.size());
      const std::uint64_t size = work.resources[use.resource].size;
      const bool whole = below(3) == 0;
      use.begin = whole ? 0 : below(size);
      use.end = whole ? size : use.begin + 1 + below(size - use.begin);
      use.usage = static_cast<std::uint8_t>(transfer ? HALYARD_USAGE_TRANSFER : 1 << below(3));
      const bool may_write = transfer || use.usage == HALYARD_USAGE_STORAGE;
      use.access = may_write ? static_cast<Access>(1 + below(3)) : Access::read;
    }
    Command& command = add(work, uses);
    if (transfer) {
      command.kind = HALYARD_COMMAND_COPY;
      command.kernel = kNone;
      continue;
    }
    command.kernel += 4 * below(3);
    command.touches_everything = below(25) == 0;
    command.push = {count(work.push), 4 * below(3)};
    work.push.resize(work.push.size() + command.push.count, static_cast<std::byte>(below(2)));
  }
  return work;
}

bool hazard(const Use& a, const Use& b) {
  return a.resource == b.resource && a.begin < b.end && b.begin < a.end &&
         (writes(a.access) || writes(b.access));
}

bool hazard(const Work& work, const Command& a, const Command& b) {
  for (const Use& first : slice(work.uses, a.uses)) {
    for (const Use& second : slice(work.uses, b.uses)) {
      if (hazard(first, second)) return true;
    }
  }
  return a.touches_everything || b.touches_everything;
}

std::uint32_t Planned::position(std::uint32_t origin) const {
  return static_cast<std::uint32_t>(std::ranges::find(plan.origins, origin) - plan.origins.begin());
}

std::uint32_t Planned::level(std::uint32_t origin) const {
  const std::uint32_t at = position(origin);
  std::uint32_t level = 0;
  while (at >= plan.levels[level].commands.first + plan.levels[level].commands.count) ++level;
  return level;
}

}  // namespace halyard::plan
