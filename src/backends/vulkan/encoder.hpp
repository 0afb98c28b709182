#pragma once

#include <span>

#include "backends/vulkan/device.hpp"
#include "backends/vulkan/kernel.hpp"
#include "halyard/backend_array.hpp"

namespace halyard::vulkan {

inline const HalyardGraphicsPlan& graphics_of(const HalyardPlan& plan) {
  static constexpr HalyardGraphicsPlan kNoGraphics{};
  return plan.graphics != nullptr ? *plan.graphics : kNoGraphics;
}

/// A plan on its way into a command buffer.
struct Encoder {
  VkDescriptorBufferInfo range(std::uint32_t index) const {
    const HalyardRange& found = abi::Items<HalyardRange>(plan.ranges)[index];
    return locate(found, abi::Items<HalyardResource>(plan.resources)[found.resource]);
  }
  const Texture& texture(std::uint32_t resource) const {
    return from_abi(abi::Items<HalyardResource>(plan.resources)[resource].texture);
  }
  const Kernel& kernel_of(const HalyardCommand& command) const {
    return from_abi(abi::Items<HalyardKernel*>(plan.kernels)[command.kernel]);
  }

  /// Binds what a dispatch or draw changes of the pipeline, the sets and the push constants.
  [[gnu::always_inline]] void bind(const HalyardCommand& command, VkPipelineBindPoint point) const {
    const Kernel& kernel = kernel_of(command);
    if ((command.changes & HALYARD_CHANGES_KERNEL) != 0) {
      vk.CmdBindPipeline(commands, point, kernel.pipeline());
      ++counters.pipeline_binds;
    }
    for (const auto& [sets, offsets] : abi::Items<HalyardBind>(plan.binds).slice(command.binds)) {
      const std::uint32_t first = abi::Items<std::uint32_t>(plan.bound_sets)[sets.first];
      ++counters.set_binds;
      if (bound_sets[sets.first] == VK_NULL_HANDLE) [[unlikely]] {
        push(abi::Items<HalyardSet>(plan.sets)[first], point, kernel);
        continue;
      }
      vk.CmdBindDescriptorSets(
          commands, point, kernel.layout(), abi::Items<HalyardSet>(plan.sets)[first].set,
          sets.count, &bound_sets[sets.first], offsets.count,
          static_cast<const std::uint32_t*>(plan.offsets.data) + offsets.first);
    }
    if ((command.changes & HALYARD_CHANGES_PUSH) != 0) {
      vk.CmdPushConstants(commands, kernel.layout(), kernel.stages(), 0, command.push.count,
                          &abi::Items<std::byte>(plan.push)[command.push.first]);
      ++counters.push_updates;
    }
  }
  void push(const HalyardSet& set, VkPipelineBindPoint point, const Kernel& kernel) const;

  Device& device;
  const DeviceFunctions& vk;
  VkCommandBuffer commands;
  const HalyardPlan& plan;
  const HalyardGraphicsPlan& graphics;          ///< Empty if the plan has none.
  std::span<const VkDescriptorSet> bound_sets;  ///< As in the plan. Null for one that is pushed.
  HalyardCounters& counters;
};

}  // namespace halyard::vulkan
