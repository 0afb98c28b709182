#include "backends/vulkan/handover.hpp"

#include "backends/vulkan/encoder.hpp"
#include "backends/vulkan/texture.hpp"

namespace halyard::vulkan {

void Handover::record(const Encoder& encoder, const HalyardHandover& handover) {
  enters_ = handover.direction == HALYARD_HANDOVER_ENTER;
  for (const HalyardSemaphore& semaphore : abi::Items<HalyardSemaphore>(handover.semaphores)) {
    semaphores_.push_back(semaphore);
  }

  // Memory is left to the full barrier that ends every recording.
  images_.clear();
  for (const HalyardSharedTexture& shared : abi::Items<HalyardSharedTexture>(handover.textures)) {
    const Texture& texture = from_abi(shared.texture);
    const auto theirs = static_cast<VkImageLayout>(shared.native_state);
    const VkImageLayout ours = texture.layout(HALYARD_TEXTURE_RESTING);
    if (theirs == ours) continue;
    images_.push_back({.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER_2,
                       .srcStageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT,
                       .srcAccessMask = VK_ACCESS_2_MEMORY_WRITE_BIT,
                       .dstStageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT,
                       .dstAccessMask = VK_ACCESS_2_MEMORY_READ_BIT | VK_ACCESS_2_MEMORY_WRITE_BIT,
                       .oldLayout = enters_ ? theirs : ours,
                       .newLayout = enters_ ? ours : theirs,
                       .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                       .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                       .image = texture.handle(),
                       .subresourceRange = texture.range(
                           {0, VK_REMAINING_MIP_LEVELS, 0, VK_REMAINING_ARRAY_LAYERS})});
  }
  if (images_.empty()) return;
  const VkDependencyInfo info{.sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO,
                              .imageMemoryBarrierCount = count(images_),
                              .pImageMemoryBarriers = images_.data()};
  encoder.vk.CmdPipelineBarrier2(encoder.commands, &info);
  encoder.counters.transitions += images_.size();
}

}  // namespace halyard::vulkan
