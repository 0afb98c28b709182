#include "backends/vulkan/shader_stage.hpp"

#include <array>
#include <bit>

#include "backends/vulkan/kernel.hpp"

namespace halyard::vulkan {

static_assert(std::endian::native == std::endian::little,
              "a constant is the low bytes of its bits");

VkShaderStageFlags shader_stages(std::uint32_t stages) {
  constexpr std::array kStages{VK_SHADER_STAGE_COMPUTE_BIT, VK_SHADER_STAGE_VERTEX_BIT,
                               VK_SHADER_STAGE_FRAGMENT_BIT, VK_SHADER_STAGE_TASK_BIT_EXT,
                               VK_SHADER_STAGE_MESH_BIT_EXT};
  VkShaderStageFlags flags = 0;
  for (; stages != 0; stages &= stages - 1) flags |= kStages[std::countr_zero(stages)];
  return flags;
}

ShaderStage::ShaderStage(std::uint32_t stage, HalyardModule* module, const char* symbol,
                         abi::Items<HalyardConstant> constants)
    : info_{.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
            .stage = static_cast<VkShaderStageFlagBits>(shader_stages(stage)),
            .module = from_abi(module).handle(),
            .pName = symbol,
            .pSpecializationInfo = &constants_} {
  for (const HalyardConstant& constant : constants) {
    entries_.push_back({constant.id, count(values_) * 8, constant.size});
    values_.push_back(constant.bits);
  }
  constants_ = {count(entries_), entries_.data(), values_.size() * 8, values_.data()};
}

}  // namespace halyard::vulkan
