#pragma once

#include <cstdint>
#include <memory_resource>
#include <span>
#include <vector>

#include "plan/work.hpp"

namespace halyard::plan {

/// Part of a transient that a command may read before any earlier one could have written it.
struct Unwritten {
  std::uint32_t before = 0;  ///< The command that it has to be zeroed before.
  std::uint32_t resource = 0;
  std::uint64_t begin = 0;  ///< Of a texture, these cover all of it.
  std::uint64_t end = 0;
};

struct ZeroingScratch {
  struct Transient {
    std::uint32_t first_use = kNone;
    bool settled = false;  ///< Nothing more of it can need zeroing.
  };

  std::vector<Transient> transients;  ///< By resource.
  std::pmr::unsynchronized_pool_resource nodes;
  std::vector<Unwritten> unwritten;  ///< The result, in the order of the commands.
};

/// A command that writes a range is taken to write all of it, unless it `leaves_gaps`. Transients
/// that are `uninitialized` are passed over.
void find_unwritten(const Work& work, ZeroingScratch& scratch);

/// Makes `out` a copy of `work` with a fill or a clear for each of `parts`.
void add_zeroing(const Work& work, std::span<const Unwritten> parts, Work& out);

}  // namespace halyard::plan
