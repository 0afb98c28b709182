#pragma once

#include <cstdint>
#include <tuple>
#include <vector>

#include "plan/buckets.hpp"
#include "plan/index_table.hpp"
#include "plan/work.hpp"

namespace halyard::plan {

struct OrderScratch {
  std::vector<std::uint32_t> last_level;  ///< By kernel: the latest that it is known to run in.
  IndexTable twins;
  std::vector<std::tuple<std::uint64_t, std::uint32_t, std::uint32_t, std::uint32_t>> keys;
};

/// Orders the commands within each level to change as little as they can. A kernel's dispatches
/// come together, and among them those with the same ranges. The kernel that is already bound goes
/// first, and one that the next level needs goes last. Ties keep the order written.
void order_levels(const Work& work, std::uint32_t level_count, OrderScratch& scratch,
                  Buckets& levels);

}  // namespace halyard::plan
