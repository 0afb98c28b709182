#pragma once

#include <cstdint>
#include <memory_resource>
#include <vector>

#include "plan/buckets.hpp"
#include "plan/schedule.hpp"
#include "plan/work.hpp"

namespace halyard::plan {

/// Where the memory of each of a Work's resources is.
struct Placement {
  struct Home {
    std::uint32_t resource = 0;  ///< Itself, or for a transient that is used, its heap or texture.
    std::uint64_t offset = 0;
  };

  std::vector<Home> homes;
  /// The heaps' resource numbers follow the Work's own.
  std::vector<std::uint64_t> heap_sizes;
  std::vector<std::uint32_t> texture_homes;  ///< As in Plan.
};

struct HeapLimits {
  static constexpr std::uint64_t kLargest = std::uint64_t{1} << 40;

  std::uint64_t alignment = 1;  ///< A power of two.
  std::uint64_t max_size = 0;   ///< A multiple of it, up to kLargest. No transient is larger.
};

struct TransientScratch {
  struct Lifetime {
    std::uint32_t first = 0;
    std::uint32_t last = 0;
  };

  std::vector<Lifetime> lifetimes;
  Buckets births;
  Buckets deaths;
  std::pmr::unsynchronized_pool_resource nodes;
};

/// Packs transients into heaps, by best fit. Two share bytes only if every level that uses one is
/// before every level that uses the other, so sharing never needs a barrier of its own.
/// Textures share likewise, with those of the same shape and usage.
void place_transients(const Work& work, const Schedule& schedule, HeapLimits limits,
                      TransientScratch& scratch, Placement& out);

}  // namespace halyard::plan
