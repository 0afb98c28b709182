#include "backends/vulkan/barriers.hpp"

#include <array>
#include <bit>

#include "backends/vulkan/encoder.hpp"
#include "backends/vulkan/texture.hpp"

namespace halyard::vulkan {
namespace {

struct Scope {
  VkPipelineStageFlags2 stages = 0;
  VkAccessFlags2 reads = 0;
  VkAccessFlags2 writes = 0;
};

constexpr Scope operator|(const Scope& a, const Scope& b) {
  return {a.stages | b.stages, a.reads | b.reads, a.writes | b.writes};
}

constexpr Scope kTransfer{VK_PIPELINE_STAGE_2_ALL_TRANSFER_BIT, VK_ACCESS_2_TRANSFER_READ_BIT,
                          VK_ACCESS_2_TRANSFER_WRITE_BIT};
constexpr Scope kIndirect{VK_PIPELINE_STAGE_2_DRAW_INDIRECT_BIT,
                          VK_ACCESS_2_INDIRECT_COMMAND_READ_BIT};
constexpr Scope kVertices{VK_PIPELINE_STAGE_2_VERTEX_INPUT_BIT,
                          VK_ACCESS_2_VERTEX_ATTRIBUTE_READ_BIT | VK_ACCESS_2_INDEX_READ_BIT};
constexpr Scope kColorTarget{VK_PIPELINE_STAGE_2_COLOR_ATTACHMENT_OUTPUT_BIT,
                             VK_ACCESS_2_COLOR_ATTACHMENT_READ_BIT,
                             VK_ACCESS_2_COLOR_ATTACHMENT_WRITE_BIT};
constexpr Scope kDepthTarget{
    VK_PIPELINE_STAGE_2_EARLY_FRAGMENT_TESTS_BIT | VK_PIPELINE_STAGE_2_LATE_FRAGMENT_TESTS_BIT,
    VK_ACCESS_2_DEPTH_STENCIL_ATTACHMENT_READ_BIT, VK_ACCESS_2_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT};
constexpr Scope kDrawShaders{
    VK_PIPELINE_STAGE_2_PRE_RASTERIZATION_SHADERS_BIT | VK_PIPELINE_STAGE_2_FRAGMENT_SHADER_BIT,
    VK_ACCESS_2_UNIFORM_READ_BIT | VK_ACCESS_2_SHADER_READ_BIT};
constexpr Scope kDevice{VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT, VK_ACCESS_2_MEMORY_READ_BIT,
                        VK_ACCESS_2_MEMORY_WRITE_BIT};
constexpr Scope kHost{VK_PIPELINE_STAGE_2_HOST_BIT, VK_ACCESS_2_HOST_READ_BIT,
                      VK_ACCESS_2_HOST_WRITE_BIT};

/// By the bits of HALYARD_USAGE_*.
constexpr std::array<Scope, 7> kUsages{{
    {VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT, VK_ACCESS_2_SHADER_STORAGE_READ_BIT,
     VK_ACCESS_2_SHADER_STORAGE_WRITE_BIT},
    {VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT, VK_ACCESS_2_UNIFORM_READ_BIT},
    kIndirect,
    kTransfer,
    {VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT, VK_ACCESS_2_SHADER_SAMPLED_READ_BIT},
    kVertices,
    kIndirect | kVertices | kDrawShaders | kDepthTarget | kColorTarget,
}};

Scope scope_of(std::uint32_t usage) {
  Scope scope;
  for (; usage != 0; usage &= usage - 1) scope = scope | kUsages[std::countr_zero(usage)];
  return scope;
}

/// All that may be done with a texture in a HALYARD_TEXTURE_*.
Scope scope_of(const Texture& texture, std::uint32_t state) {
  switch (state) {
    case HALYARD_TEXTURE_SHADER: {
      Scope scope{kDrawShaders.stages | VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT,
                  VK_ACCESS_2_SHADER_READ_BIT};
      if (texture.layout(state) == VK_IMAGE_LAYOUT_GENERAL) {
        scope.writes = VK_ACCESS_2_SHADER_STORAGE_WRITE_BIT;
      }
      return texture.is_color() ? scope : scope | Scope{kDepthTarget.stages, kDepthTarget.reads};
    }
    // Depth is resolved with the stage and accesses of colour.
    case HALYARD_TEXTURE_TARGET:
      return texture.is_color() ? kColorTarget : kDepthTarget | kColorTarget;
    case HALYARD_TEXTURE_COPY_FROM: return {kTransfer.stages, kTransfer.reads};
    case HALYARD_TEXTURE_COPY_TO: return {kTransfer.stages, 0, kTransfer.writes};
    default: return kDevice;
  }
}

void widen(VkMemoryBarrier2& barrier, const Scope& after, const Scope& before) {
  barrier.srcStageMask |= after.stages;
  barrier.srcAccessMask |= after.writes;
  barrier.dstStageMask |= before.stages;
  barrier.dstAccessMask |= before.reads | before.writes;
}

VkMemoryBarrier2 between(const Scope& after, const Scope& before) {
  VkMemoryBarrier2 barrier{VK_STRUCTURE_TYPE_MEMORY_BARRIER_2};
  widen(barrier, after, before);
  return barrier;
}

/// Without its layouts and subresources.
VkImageMemoryBarrier2 between(const Texture& texture, const Scope& after, const Scope& before) {
  return {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER_2,
          .srcStageMask = after.stages,
          .srcAccessMask = after.writes,
          .dstStageMask = before.stages,
          .dstAccessMask = before.reads | before.writes,
          .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
          .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
          .image = texture.handle()};
}

}  // namespace

void Barriers::before(const Encoder& encoder, const HalyardLevel& level) {
  const bool first = level.commands.first == 0;
  record(encoder, first ? between({}, {}) : between(scope_of(level.after), scope_of(level.before)),
         level.transitions);
  if (!first) ++encoder.counters.barriers;
}

void Barriers::at_end(const Encoder& encoder) {
  record(encoder, between(kDevice, kDevice | kHost), encoder.graphics.last_transitions);
}

void Barriers::record(const Encoder& encoder, VkMemoryBarrier2 memory, HalyardSpan transitions) {
  images_.clear();
  for (const HalyardTransition& transition :
       abi::Items<HalyardTransition>(encoder.graphics.transitions).slice(transitions)) {
    const Texture& texture = encoder.texture(transition.resource);
    const VkImageLayout from = texture.layout(transition.from);
    const VkImageLayout to = texture.layout(transition.to);
    const Scope before = scope_of(texture, transition.to);
    // Earlier submissions end with a full barrier. A change of layout has only to be chained to it,
    // which any stage does.
    const bool unused =
        transition.from == HALYARD_TEXTURE_RESTING || transition.from == HALYARD_TEXTURE_NEW;
    const Scope after = unused ? Scope{before.stages} : scope_of(texture, transition.from);
    if (from == to) {
      if (!unused) widen(memory, after, before);
      continue;
    }
    VkImageMemoryBarrier2& barrier = images_.emplace_back(between(texture, after, before));
    barrier.oldLayout = transition.discard != 0 ? VK_IMAGE_LAYOUT_UNDEFINED : from;
    barrier.newLayout = to;
    barrier.subresourceRange = texture.range(transition.part);
  }

  const bool orders_memory = memory.dstStageMask != 0;
  if (!orders_memory && images_.empty()) return;
  const VkDependencyInfo info{.sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO,
                              .memoryBarrierCount = orders_memory ? 1U : 0U,
                              .pMemoryBarriers = &memory,
                              .imageMemoryBarrierCount = count(images_),
                              .pImageMemoryBarriers = images_.data()};
  encoder.vk.CmdPipelineBarrier2(encoder.commands, &info);
  encoder.counters.transitions += images_.size();
}

void change_aspect(const Encoder& encoder, const View& view, std::uint32_t aspect,
                   std::uint32_t to) {
  const Texture& texture = view.texture();
  const std::uint32_t from =
      to == HALYARD_TEXTURE_TARGET ? HALYARD_TEXTURE_SHADER : HALYARD_TEXTURE_TARGET;
  VkImageMemoryBarrier2 barrier = between(texture, scope_of(texture, from), scope_of(texture, to));
  barrier.oldLayout = texture.layout(from);
  barrier.newLayout = texture.layout(to);
  barrier.subresourceRange = view.range();
  barrier.subresourceRange.aspectMask = texture.aspects(aspect);
  const VkDependencyInfo info{.sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO,
                              .imageMemoryBarrierCount = 1,
                              .pImageMemoryBarriers = &barrier};
  encoder.vk.CmdPipelineBarrier2(encoder.commands, &info);
  ++encoder.counters.transitions;
}

}  // namespace halyard::vulkan
