#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "halyard/program.hpp"
#include "plan/footprint.hpp"
#include "runtime/locals.hpp"

namespace halyard::detail {

/// One submission's slot bindings. It borrows their buffers, and keeps its memory between uses.
class BoundSlots {
 public:
  /// Checks each binding against its slot, and that no slot in use is left out.
  Result<> bind(std::uint64_t graph, const Locals& locals, const List<SlotBinding>& given,
                const DeviceState& device);

  /// For each slot; all zero for one that no command uses.
  std::span<const plan::Extent> extents() const { return extents_; }

  /// Checks what the planner took for granted: that no slot has a hazard with another, or with the
  /// graph's fixed buffers.
  Result<> check_apart(const Locals& locals, plan::Footprint& fixed);

  void add_to(const Locals& locals, plan::Footprint& footprint) const;
  void add_to(const Locals& locals, std::span<HalyardResource> resources) const;

 private:
  std::vector<plan::Extent> extents_;
  std::vector<const BufferState*> buffers_;
  std::vector<std::uint32_t> used_;
};

}  // namespace halyard::detail
