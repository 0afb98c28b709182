#pragma once

#include <cstdint>

#include "halyard/backend_graphics.h"
#include "halyard/device_info.hpp"

namespace halyard::plan {

/// What a native pipeline is compiled for, beside its shaders. Equal bytes mean equal keys.
struct StateKey {
  std::uint32_t dynamic = 0;  ///< HALYARD_STATE_*
  HalyardRenderState state{};
};

/// Splits render state into what a native pipeline holds and what each draw sets.
class StateSharing {
 public:
  explicit StateSharing(const DeviceInfo& device);

  /// Render pipelines with the same shaders and key share a native pipeline.
  StateKey key_of(const HalyardRenderState& state, bool mesh, bool baked) const;

 private:
  std::uint32_t dynamic_ = 0;
  bool any_topology_;
};

/// The pieces that a command buffer has been told, through one pass.
class StateTracker {
 public:
  /// Those to set for a draw whose native pipeline has `dynamic`. It borrows `state`.
  std::uint32_t changes_for(const HalyardRenderState& state, std::uint32_t dynamic) {
    return last_ == &state && known_ == dynamic ? 0 : change_to(state, dynamic);
  }

 private:
  std::uint32_t change_to(const HalyardRenderState& state, std::uint32_t dynamic);

  const HalyardRenderState* last_ = nullptr;
  std::uint32_t known_ = 0;
  std::uint32_t put_off_ = 0;  ///< Those that differ from `last_`'s, where they have no effect.
};

}  // namespace halyard::plan
