#include "plan/transients.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

namespace halyard::plan {
namespace {

/// Heaps lie this far apart in one range of addresses, too far for their free blocks to merge.
constexpr std::uint64_t kHeapStride = 2 * HeapLimits::kLargest;

class FreeBlocks {
 public:
  FreeBlocks(std::uint64_t heap_size, std::pmr::memory_resource* nodes)
      : heap_size_(heap_size), by_address_(nodes), by_size_(nodes) {}

  /// The address of the smallest block that fits, in a new heap if none does.
  std::uint64_t take(std::uint64_t size) {
    auto best = by_size_.lower_bound({size, 0});
    if (best == by_size_.end()) {
      add(heap_count_++ * kHeapStride, heap_size_);
      best = by_size_.lower_bound({size, 0});
    }
    const auto [block_size, address] = *best;
    remove(by_address_.find(address));
    if (block_size > size) add(address + size, block_size - size);
    return address;
  }

  void give_back(std::uint64_t address, std::uint64_t size) {
    auto next = by_address_.lower_bound(address);
    if (next != by_address_.end() && next->first == address + size) {
      size += next->second;
      next = remove(next);
    }
    if (next != by_address_.begin()) {
      const auto previous = std::prev(next);
      if (previous->first + previous->second == address) {
        address = previous->first;
        size += previous->second;
        remove(previous);
      }
    }
    add(address, size);
  }

 private:
  using ByAddress = std::pmr::map<std::uint64_t, std::uint64_t>;

  void add(std::uint64_t address, std::uint64_t size) {
    by_address_.emplace(address, size);
    by_size_.emplace(size, address);
  }
  ByAddress::iterator remove(ByAddress::iterator block) {
    by_size_.erase({block->second, block->first});
    return by_address_.erase(block);
  }

  std::uint64_t heap_size_;
  std::uint64_t heap_count_ = 0;
  ByAddress by_address_;
  std::pmr::set<std::pair<std::uint64_t, std::uint64_t>> by_size_;
};

/// A resource that needs no place is born in the level after the last, which is never visited.
void find_lifetimes(const Work& work, const Schedule& schedule, TransientScratch& scratch) {
  const std::uint32_t never = schedule.level_count;
  scratch.lifetimes.clear();
  scratch.lifetimes.resize(work.resources.size(), {.first = never, .last = 0});
  for (std::uint32_t command = 0; command < work.commands.size(); command = work.after(command)) {
    for (const Use& use : slice(work.uses, work.commands[command].uses)) {
      if (!work.resources[use.resource].transient) continue;
      auto& [first, last] = scratch.lifetimes[use.resource];
      first = std::min(first, schedule.levels[command]);
      last = std::max(last, schedule.levels[command]);
    }
  }
  scratch.births.sort(count(work.resources), never + 1,
                      [&](std::uint32_t resource) { return scratch.lifetimes[resource].first; });
  scratch.deaths.sort(count(work.resources), never + 1, [&](std::uint32_t resource) {
    return std::max(scratch.lifetimes[resource].first, scratch.lifetimes[resource].last);
  });
}

using VacantTextures = std::pmr::multimap<TextureKind, std::uint32_t>;

/// Takes over a texture that another transient has finished with, if there is one like it.
std::uint32_t home_for(const Work& work, std::uint32_t texture, VacantTextures& vacant) {
  const auto alike = vacant.extract(kind_of(work.graphics.textures[texture]));
  return alike ? alike.mapped() : texture;
}

}  // namespace

void place_transients(const Work& work, const Schedule& schedule, HeapLimits limits,
                      TransientScratch& scratch, Placement& out) {
  const std::uint32_t first_heap = count(work.resources);
  out.heap_sizes.clear();
  out.homes.resize(first_heap);
  for (std::uint32_t resource = 0; resource < first_heap; ++resource) {
    out.homes[resource] = {.resource = resource};
  }
  out.texture_homes.clear();
  for (const Texture& texture : work.graphics.textures) {
    const bool transient = work.resources[texture.resource].transient;
    out.texture_homes.push_back(transient ? kNone : count(out.texture_homes));
  }
  if (std::ranges::none_of(work.resources, &Resource::transient)) return;

  find_lifetimes(work, schedule, scratch);
  const auto padded_size = [&](std::uint32_t resource) {
    return align_up(work.resources[resource].size, limits.alignment);
  };
  VacantTextures vacant_textures(&scratch.nodes);
  FreeBlocks blocks(limits.max_size, &scratch.nodes);
  for (std::uint32_t level = 0; level < schedule.level_count; ++level) {
    const std::span<std::uint32_t> born = scratch.births[level];
    // The largest go first, while the large holes are still whole.
    std::ranges::sort(born, {}, [&](std::uint32_t r) { return std::pair(~padded_size(r), r); });
    for (const std::uint32_t resource : born) {
      if (const std::uint32_t texture = work.resources[resource].texture; texture != kNone) {
        out.texture_homes[texture] = home_for(work, texture, vacant_textures);
        out.homes[resource] = {work.graphics.textures[out.texture_homes[texture]].resource};
        continue;
      }
      const std::uint64_t address = blocks.take(padded_size(resource));
      const auto heap = static_cast<std::uint32_t>(address / kHeapStride);
      const std::uint64_t offset = address % kHeapStride;
      if (heap == out.heap_sizes.size()) out.heap_sizes.push_back(0);
      out.heap_sizes[heap] = std::max(out.heap_sizes[heap], offset + padded_size(resource));
      out.homes[resource] = {first_heap + heap, offset};
    }
    for (const std::uint32_t resource : scratch.deaths[level]) {
      if (const std::uint32_t texture = work.resources[resource].texture; texture != kNone) {
        vacant_textures.emplace(kind_of(work.graphics.textures[texture]),
                                out.texture_homes[texture]);
        continue;
      }
      const auto [home, offset] = out.homes[resource];
      blocks.give_back(((home - first_heap) * kHeapStride) + offset, padded_size(resource));
    }
  }
}

}  // namespace halyard::plan
