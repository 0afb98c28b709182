#include "backends/vulkan/layout.hpp"

#include <vector>

#include "backends/vulkan/device.hpp"
#include "backends/vulkan/shader_stage.hpp"

namespace halyard::vulkan {

Layout::Layout(const Device& device, const HalyardLayoutDesc& desc)
    : stages_(desc.stages != 0 ? shader_stages(desc.stages)
                               : VkShaderStageFlags{VK_SHADER_STAGE_COMPUTE_BIT}) {
  std::vector<std::vector<HalyardPlace>> places;
  for (const HalyardPlace& place : abi::Items<HalyardPlace>(desc.places)) {
    places.resize(place.set + 1);
    places.back().push_back(place);
  }
  std::vector<VkDescriptorSetLayout> layouts;
  layouts.reserve(places.size());
  for (const auto& of_set : places) {
    layouts.push_back(sets_.emplace_back(device, of_set, stages_).layout());
  }

  const VkPushConstantRange push{stages_, 0, desc.push_size};
  handle_ =
      create(device.handle.get(), device.vk.CreatePipelineLayout, device.vk.DestroyPipelineLayout,
             VkPipelineLayoutCreateInfo{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                        .setLayoutCount = count(layouts),
                                        .pSetLayouts = layouts.data(),
                                        .pushConstantRangeCount = desc.push_size > 0 ? 1U : 0U,
                                        .pPushConstantRanges = &push},
             "vkCreatePipelineLayout");
}

}  // namespace halyard::vulkan
