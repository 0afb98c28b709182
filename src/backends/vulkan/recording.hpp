#pragma once

#include <memory>
#include <span>
#include <vector>

#include "backends/vulkan/arrival.hpp"
#include "backends/vulkan/barriers.hpp"
#include "backends/vulkan/handover.hpp"
#include "backends/vulkan/layout.hpp"
#include "backends/vulkan/measures.hpp"
#include "backends/vulkan/objects.hpp"
#include "backends/vulkan/owner.hpp"
#include "backends/vulkan/query_commands.hpp"

namespace halyard::vulkan {

/// A command buffer, or on a driver with SetLimits perhaps several, and the sets that only it
/// binds. It has a pool of its own, so that any thread may record it.
class Recording {
 public:
  Recording(Device& device, std::uint32_t queue);

  void record(const HalyardPlan& plan, HalyardCounters& counters);
  void rebind(const HalyardRebindDesc& desc, HalyardCounters& counters);
  std::span<const VkCommandBuffer> commands() const { return std::span(commands_).first(begun_); }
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
  void allocate_commands();
  VkCommandBuffer begin_commands(const HalyardPlan& plan);
  void encode_with_queries_and_labels(const Encoder& encoder, bool timed);
  /// Starts a new command buffer at each command with HALYARD_CHANGES_ALL.
  void encode_in_parts(Encoder& encoder, bool timed);

  Device& device_;
  bool can_be_timed_;
  std::vector<Set> own_sets_;  ///< For each of the plan's sets; empty for a group, or if pushed.
  std::vector<VkDescriptorSet> bound_sets_;  ///< As in the plan.
  std::vector<Arrival*> arrivals_;
  Barriers barriers_;
  Handover handover_;
  QueryCommands queries_{device_};
  std::unique_ptr<Measures> measures_;  ///< Null until it is first timed.
  Owner<VkCommandPool> pool_;
  std::vector<VkCommandBuffer> commands_;
  std::size_t begun_ = 0;  ///< How many of them the plan takes.
};

}  // namespace halyard::vulkan
