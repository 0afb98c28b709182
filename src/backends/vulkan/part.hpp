#pragma once

#include <span>

#include "backends/vulkan/barriers.hpp"
#include "backends/vulkan/handover.hpp"
#include "backends/vulkan/measures.hpp"
#include "backends/vulkan/owner.hpp"
#include "backends/vulkan/query_commands.hpp"
#include "halyard/backend_array.hpp"

namespace halyard::vulkan {

/// The command buffer for one HalyardPart. It has a pool of its own, so that any thread may record
/// it.
class Part {
 public:
  /// What all of a plan's parts are recorded from.
  struct Source {
    const HalyardPlan& plan;
    abi::Items<HalyardPart> parts;
    std::span<const VkDescriptorSet> bound_sets;
    Handover& handover;
    Measures* measures;  ///< Null unless the plan is timed.
  };

  Part(Device& device, std::uint32_t queue);

  /// `queries` is its own, or that of the part that began the pass that this one starts in.
  void record(const Source& source, std::uint32_t index, QueryCommands& queries,
              HalyardCounters& counters);
  VkCommandBuffer commands() const { return commands_; }

  QueryCommands own_queries;

 private:
  void begin(const HalyardPlan& plan) const;

  Device& device_;
  Barriers barriers_;
  Owner<VkCommandPool> pool_;
  VkCommandBuffer commands_ = VK_NULL_HANDLE;
};

}  // namespace halyard::vulkan
