#pragma once

#include <memory>
#include <span>
#include <vector>

#include "backends/vulkan/arrival.hpp"
#include "backends/vulkan/handover.hpp"
#include "backends/vulkan/layout.hpp"
#include "backends/vulkan/measures.hpp"
#include "backends/vulkan/objects.hpp"
#include "backends/vulkan/part.hpp"

namespace halyard::vulkan {

/// A command buffer for each part of a plan, and the sets that only they bind.
class Recording {
 public:
  Recording(Device& device, std::uint32_t queue);

  void record(const HalyardPlan& plan, HalyardCounters& counters);
  void rebind(const HalyardRebindDesc& desc, HalyardCounters& counters);
  std::span<const VkCommandBuffer> commands() const { return commands_; }
  /// Those of the swapchain images that it names.
  std::span<Arrival* const> arrivals() const { return arrivals_; }
  const Handover& handover() const { return handover_; }
  void before_submit() const {
    if (measures_) measures_->reset();
  }
  void read_times(HalyardTimes& times) {
    if (measures_) measures_->read(times);
  }

 private:
  void provide_sets(const HalyardPlan& plan, HalyardCounters& counters);
  void provide_parts(std::size_t count);
  void record_on_threads(const Part::Source& source, HalyardCounters& counters);

  Device& device_;
  std::uint32_t queue_;
  std::vector<Set> own_sets_;  ///< For each of the plan's sets; empty for a group, or if pushed.
  std::vector<VkDescriptorSet> bound_sets_;  ///< As in the plan.
  std::vector<Arrival*> arrivals_;
  Handover handover_;
  std::unique_ptr<Measures> measures_;        ///< Null until it is first timed.
  std::vector<std::unique_ptr<Part>> parts_;  ///< As many as any plan has had.
  std::vector<VkCommandBuffer> commands_;     ///< Those of the parts that this plan has.
};

}  // namespace halyard::vulkan
