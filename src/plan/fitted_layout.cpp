#include "plan/fitted_layout.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <functional>
#include <utility>

#include "plan/rebinding.hpp"

namespace halyard::plan {
namespace {

/// Each bind passes an offset for every one of them.
constexpr std::uint32_t kMostDynamic = 32;
constexpr auto kDynamic = std::to_underlying(Variation::offset);

struct Column {
  History history;
  bool late = false;  ///< It holds a slot that could be rebound.
  Variation variation{};
};

/// The columns of one sort in one set.
struct Block {
  std::vector<std::uint32_t> columns;
  std::uint32_t size = 0;  ///< With padding.
  std::uint32_t flags = 0;
};

/// By Variation, and then by sort.
using Blocks = std::array<std::vector<Block>, kFittedSets>;

std::vector<Column> follow(const Work& work, const Options& options, const Plan& plan,
                           const Sites& sites, const Columns& columns) {
  const std::vector<bool> movable = rebindable_slots(work, options.rebinds);
  std::vector<Column> all(columns.sorts.size());
  for (const HalyardCommand& command : plan.commands) {
    if (command.kernel == kNone || !work.kernels[command.kernel].renumberable) continue;
    const auto [first, size] = sites.by_kernel[command.kernel];
    for (std::uint32_t binding = first; binding < first + size; ++binding) {
      const HalyardRange& range = plan.ranges[command.ranges.first + sites.bindings[binding].index];
      Column& column = all[columns.of_binding[binding]];
      column.history.add(range);
      column.late |= range.resource < movable.size() && movable[range.resource];
    }
  }
  for (Column& column : all) {
    const bool changes = column.history.changes > 0;
    column.variation = changes ? Variation::buffer : column.history.variation(work);
  }
  return all;
}

/// A late place cannot be dynamic, and staying rebindable is worth more than any number of sets.
void choose_dynamic(std::span<const std::uint32_t> sorts, std::uint32_t kind, std::uint32_t limit,
                    std::vector<Column>& all) {
  const auto saved = [](const Column* it) {
    return it->history.changes - it->history.base_changes;
  };
  std::vector<Column*> ranked;
  for (std::uint32_t index = 0; index < all.size(); ++index) {
    if (sorts[index] == kind && !all[index].late && saved(&all[index]) > 0) {
      ranked.push_back(&all[index]);
    }
  }
  std::ranges::sort(ranked, [&](const Column* a, const Column* b) {
    return saved(a) != saved(b) ? saved(a) > saved(b) : a < b;
  });
  ranked.resize(std::min(count(ranked), limit));
  for (Column* column : ranked) column->variation = Variation::offset;
}

void pad(Blocks& blocks, std::uint32_t kind, std::uint32_t limit, std::uint32_t dynamic_limit) {
  std::uint32_t room = limit;
  for (const auto& set : blocks) room -= count(set[kind].columns);
  for (std::uint32_t set = 0; set < kFittedSets; ++set) {
    Block& block = blocks[set][kind];
    const std::uint32_t used = count(block.columns);
    if (used == 0) continue;
    block.size =
        std::min({std::bit_ceil(used), used + room, set == kDynamic ? dynamic_limit : limit});
    room -= block.size - used;
  }
}

/// Returns the place of each column.
std::vector<HalyardPlace> number(const Blocks& blocks, std::span<const Sort> sorts,
                                 std::size_t columns, Layout& layout) {
  std::vector<HalyardPlace> places(columns);
  std::uint32_t set = 0;
  for (const auto& by_sort : blocks) {
    std::uint32_t binding = 0;
    for (std::uint32_t sort = 0; sort < sorts.size(); ++sort) {
      const Block& block = by_sort[sort];
      for (std::uint32_t at = 0; at < block.size; ++at) {
        layout.places.push_back(
            {set, binding++, sorts[sort].kind, block.flags, sorts[sort].array_size});
        if (at < block.columns.size()) places[block.columns[at]] = layout.places.back();
      }
    }
    if (binding > 0) ++set;
  }
  return places;
}

}  // namespace

Remap fit_layout(const Work& work, const Options& options, const Plan& plan, const Sites& sites,
                 const Columns& columns) {
  const LayoutLimits& limits = options.limits;
  const std::array most{limits.shape.storage_bindings, limits.shape.uniform_bindings};
  const std::array most_dynamic{std::min(limits.dynamic_storage, kMostDynamic),
                                std::min(limits.dynamic_uniform, kMostDynamic)};

  std::vector<Column> all = follow(work, options, plan, sites, columns);
  for (std::uint32_t kind = 0; kind < kBufferSorts; ++kind) {
    choose_dynamic(columns.sorts, kind, most_dynamic[kind], all);
  }
  Blocks blocks;
  blocks.fill(std::vector<Block>(sites.sorts.size()));
  for (std::uint32_t index = 0; index < all.size(); ++index) {
    Block& block = blocks[std::to_underlying(all[index].variation)][columns.sorts[index]];
    block.columns.push_back(index);
    ++block.size;
    if (all[index].late) block.flags = HALYARD_PLACE_LATE;
  }
  for (std::uint32_t kind = 0; kind < kBufferSorts; ++kind) {
    blocks[kDynamic][kind].flags = HALYARD_PLACE_DYNAMIC;
    pad(blocks, kind, most[kind], most_dynamic[kind]);
  }

  LayoutShape needs;
  for (const HalyardCommand& command : plan.commands) {
    needs.push_size = std::max(needs.push_size, command.push.count);
  }
  Remap remap(work);
  Layout& layout = remap.layouts.emplace_back(Layout{.stages = 0});
  layout.push_size = canonical_shape(needs, limits.shape).push_size;
  const std::vector<HalyardPlace> places = number(blocks, sites.sorts, all.size(), layout);

  for (std::uint32_t kernel = 0; kernel < work.kernels.size(); ++kernel) {
    if (!work.kernels[kernel].renumberable) continue;
    layout.stages |= work.kernels[kernel].stages;
    Seating seating;
    std::uint32_t binding = sites.by_kernel[kernel].first;
    for (const HalyardPlace& place : work.kernels[kernel].places) {
      seating.add(place.binding == kNone ? kNowhere : places[columns.of_binding[binding++]]);
    }
    remap.seat(kernel, 0, std::move(seating));
  }
  return remap;
}

}  // namespace halyard::plan
