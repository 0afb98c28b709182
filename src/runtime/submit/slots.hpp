#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "halyard/program.hpp"
#include "plan/footprint.hpp"
#include "plan/patches.hpp"
#include "runtime/graph/backend_objects.hpp"
#include "runtime/graph/graph_resources.hpp"

namespace halyard::detail {

/// One submission's slot bindings. It borrows what they name, and keeps its memory between uses.
class BoundSlots {
 public:
  /// Checks each binding against its slot, and that no slot in use is left out.
  Result<> bind(std::uint64_t graph, const GraphResources& locals,
                std::span<const plan::Texture> textures, const List<SlotBinding>& given,
                const DeviceState& device);

  /// For each slot; all zero for one that no command uses.
  std::span<const plan::Extent> extents() const { return extents_; }
  /// The bytes of each push slot in turn; all zero for one that no command uses.
  std::span<const std::byte> push() const { return push_; }

  /// Checks what the planner took for granted: that no slot has a hazard with another, or with the
  /// graph's fixed buffers and textures.
  Result<> check_apart(const GraphResources& locals, plan::Footprint& fixed);

  void add_to(const GraphResources& locals, plan::Footprint& footprint) const;
  void add_to(const GraphResources& locals, BackendObjects& tables) const;
  /// Gives a plan of the graph these push constants and sizes.
  void patch(plan::Plan& plan) const { plan::apply_patches(push_, growth_, plan); }

 private:
  /// It has one of the two, or neither.
  struct Given {
    const BufferState* buffer = nullptr;
    const TextureState* texture = nullptr;

    explicit operator bool() const { return buffer != nullptr || texture != nullptr; }
    Name name() const;
  };

  Result<> give(std::uint32_t index, const GraphResources::Local& slot, const Range& range,
                const DeviceState& device);
  Result<> give(std::uint32_t index, const plan::Texture& slot, const Texture& texture,
                const DeviceState& device);
  Result<> give_push(std::uint32_t index, const GraphResources& locals, Bytes bytes);
  Result<> check_complete(const GraphResources& locals);

  std::vector<plan::Extent> extents_;
  std::vector<Given> given_;
  std::vector<std::uint32_t> used_;
  std::vector<std::uint64_t> growth_;  ///< By resource, as far as the last resizable slot.
  std::vector<std::byte> push_;
  std::vector<bool> has_push_;
};

}  // namespace halyard::detail
