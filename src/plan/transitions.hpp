#pragma once

#include <cstdint>
#include <vector>

#include "plan/plan.hpp"
#include "plan/transients.hpp"

namespace halyard::plan {

struct TransitionScratch {
  struct Subresource {
    std::uint8_t state = HALYARD_TEXTURE_RESTING;
    bool stale = false;  ///< Its contents are of no use to anyone.

    bool operator==(const Subresource&) const = default;
  };
  struct Tracked {
    std::uint32_t first = 0;       ///< Among the subresources.
    std::uint32_t tenant = kNone;  ///< The resource that used it last, of those that share it.
  };

  std::vector<Subresource> subresources;
  std::vector<Tracked> textures;
};

/// Takes each mip and layer through the states that its uses need, level by level, and back to
/// rest. A plan so depends on no other, and can be replayed in any order with any.
void find_transitions(const Work& work, const Placement& placement, TransitionScratch& scratch,
                      Plan& plan);

}  // namespace halyard::plan
