#include "plan/binding_work.hpp"

#include <algorithm>
#include <random>
#include <string>

namespace halyard::plan {

std::uint32_t BindingWork::add_kernel(std::string_view bindings, bool renumberable) {
  EntryPoint entry{.push_size = 16};
  for (const char letter : bindings) {
    const std::uint32_t index = count(entry.bindings);
    entry.bindings.push_back(
        {.kind = letter == 'u' ? BindingKind::uniform_buffer : BindingKind::storage_buffer,
         .access = letter == '-' ? Access::none : Access::read,
         .set = index * 3 / static_cast<std::uint32_t>(bindings.size()),
         .binding = 2 * index});
  }
  const auto made =
      layout_for({entry.bindings, entry.push_size, HALYARD_STAGE_COMPUTE, renumberable},
                 options_.limits, (options_.rebinds & HALYARD_USAGE_STORAGE) != 0);
  const auto number = static_cast<std::uint32_t>(
      std::ranges::find_if(layouts_, [&](auto& it) { return same_layout(it, made.layout); }) -
      layouts_.begin());
  if (number == layouts_.size()) layouts_.push_back(made.layout);
  work.layout_count = count(layouts_);
  const Seating& seating = seatings_.emplace_back(made.seating);
  work.kernels.push_back({number, seating.places, seating.sets, renumberable});
  return count(work.kernels) - 1;
}

std::uint32_t BindingWork::add_resource(Resource resource) {
  work.resources.push_back(resource);
  return count(work.resources) - 1;
}

void BindingWork::dispatch(std::uint32_t kernel, const std::vector<HalyardRange>& ranges,
                           bool ordered, std::uint32_t push_words, std::uint8_t push_value) {
  const std::span<const HalyardPlace> places = work.kernels[kernel].places;
  work.commands.push_back(
      {.kind = HALYARD_COMMAND_DISPATCH,
       .kernel = kernel,
       .ranges = {count(work.ranges), static_cast<std::uint32_t>(places.size())},
       .push = {count(work.push), 4 * push_words},
       .uses = {count(work.uses), count(ranges)},
       .touches_everything = ordered});
  work.push.resize(work.push.size() + (std::size_t{4} * push_words), std::byte{push_value});
  auto next = ranges.begin();
  for (const HalyardPlace& place : places) {
    const HalyardRange range = place.binding == kNone ? HalyardRange{kNone} : *next++;
    work.ranges.push_back(range);
    if (place.binding == kNone) continue;
    const bool storage = place.kind == HALYARD_BINDING_STORAGE_BUFFER;
    work.uses.push_back(
        {range.resource,
         static_cast<std::uint8_t>(storage ? HALYARD_USAGE_STORAGE : HALYARD_USAGE_UNIFORM),
         Access::read, range.offset, range.offset + range.size});
  }
}

const Layout& BindingWork::layout(const Plan& plan, std::uint32_t index) const {
  if (index < layouts_.size() || !plan.remap) return layouts_.at(index);
  return plan.remap->layouts.at(index - layouts_.size());
}

BindingWork random_binding_work(unsigned seed, const Options& options) {
  std::mt19937 random(seed);
  const auto below = [&](std::uint64_t bound) {
    return static_cast<std::uint32_t>(random() % bound);
  };
  BindingWork made(options);
  const std::uint32_t resources = 1 + below(12);
  for (std::uint32_t index = 0; index < resources; ++index)
    made.add_resource({.slot = below(4) == 0});
  const auto any_offset = [&] { return (256ULL * below(5)) + (below(30) == 0 ? 5ULL << 31 : 0); };
  const auto any_range = [&] {
    return HalyardRange{below(resources), any_offset(), 64ULL << below(2)};
  };

  struct Habit {
    HalyardRange usual;
    std::uint32_t variation;
  };
  std::vector<std::vector<Habit>> habits(1 + below(seed % 8 == 0 ? 60 : 8));
  for (std::vector<Habit>& kernel : habits) {
    std::string bindings(below(std::min(options.limits.shape.storage_bindings, 6U) + 1), 's');
    bindings.append(below(3), 'u').append(below(2), '-');
    std::ranges::shuffle(bindings, random);
    made.add_kernel(bindings, seed % 3 != 0 || below(4) != 0);
    for (const char letter : bindings) {
      if (letter != '-') kernel.push_back({any_range(), below(4)});
    }
  }
  // Every kernel runs, as in a Work that comes from a graph.
  for (std::uint32_t index = 0, total = count(habits) + below(80); index < total; ++index) {
    const std::uint32_t kernel =
        index < habits.size() || seed % 2 == 0 ? index % count(habits) : below(habits.size());
    std::vector<HalyardRange> ranges;
    for (const auto& [usual, variation] : habits[kernel]) {
      ranges.push_back(variation == 0 ? any_range() : usual);
      if (variation == 1) ranges.back().offset = any_offset();
    }
    made.dispatch(kernel, ranges, below(4) == 0, kernel % 3, static_cast<std::uint8_t>(below(2)));
  }
  return made;
}

}  // namespace halyard::plan
