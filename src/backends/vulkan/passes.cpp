#include "backends/vulkan/passes.hpp"

#include <algorithm>
#include <array>
#include <string>

#include "backends/vulkan/barriers.hpp"
#include "backends/vulkan/dynamic_state.hpp"
#include "backends/vulkan/render_state.hpp"
#include "backends/vulkan/texture.hpp"
#include "halyard/texture.hpp"

namespace halyard::vulkan {
namespace {

/// By HALYARD_LOAD_*.
constexpr std::array kLoadOps{VK_ATTACHMENT_LOAD_OP_LOAD, VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                              VK_ATTACHMENT_LOAD_OP_CLEAR};

/// By DepthResolve.
constexpr std::array kDepthResolves{VK_RESOLVE_MODE_SAMPLE_ZERO_BIT, VK_RESOLVE_MODE_MIN_BIT,
                                    VK_RESOLVE_MODE_MAX_BIT};

/// What differs between the aspects of an attachment.
struct Operations {
  std::uint32_t load;
  std::uint32_t discard;
  VkResolveModeFlagBits resolve;
  bool is_sampled = false;
};

const View& view_of(const Encoder& encoder, std::uint32_t image) {
  return from_abi(abi::Items<HalyardImage>(encoder.graphics.images)[image].view);
}

VkClearValue clear_value(const HalyardAttachment& attachment, Format format) {
  const FormatInfo& info = info_of(format);
  const auto& clear = attachment.clear;
  if (info.channels == 0) {
    return {.depthStencil = {static_cast<float>(clear[0]), static_cast<std::uint32_t>(clear[1])}};
  }
  VkClearColorValue color{};
  for (std::size_t index = 0; index < info.channels; ++index) {
    if (info.numeric == Numeric::floating) {
      color.float32[index] = static_cast<float>(clear[index]);
    } else {
      // A negative number has the same bits in either member of the union.
      color.uint32[index] = static_cast<std::uint32_t>(static_cast<std::int64_t>(clear[index]));
    }
  }
  return {color};
}

VkRenderingAttachmentInfo attachment_info(const Encoder& encoder,
                                          const HalyardAttachment& attachment,
                                          const Operations& operations) {
  if (attachment.image == HALYARD_NO_INDEX) return {VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO};
  const auto [load, discard, resolve, is_sampled] = operations;
  const View& view = view_of(encoder, attachment.image);
  VkRenderingAttachmentInfo info{
      .sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
      .imageView = view.handle(),
      .imageLayout = view.texture().layout(HALYARD_TEXTURE_TARGET),
      .loadOp = kLoadOps[load],
      .storeOp = discard != 0 ? VK_ATTACHMENT_STORE_OP_DONT_CARE : VK_ATTACHMENT_STORE_OP_STORE};
  if (load == HALYARD_LOAD_CLEAR) {
    info.clearValue = clear_value(attachment, view.texture().format());
  }
  if (attachment.read_only != 0 || is_sampled) {
    // Any other store counts as a write, which would race with those who sample it.
    info.storeOp = VK_ATTACHMENT_STORE_OP_NONE;
    info.imageLayout = view.texture().layout(HALYARD_TEXTURE_SHADER);
  }
  if (attachment.resolve != HALYARD_NO_INDEX) {
    const View& resolved = view_of(encoder, attachment.resolve);
    info.resolveMode = resolve;
    info.resolveImageView = resolved.handle();
    info.resolveImageLayout = resolved.texture().layout(HALYARD_TEXTURE_TARGET);
  }
  return info;
}

void change_sampled_aspect(const Encoder& encoder, const HalyardCommand& command,
                           std::uint32_t to) {
  const HalyardPass& pass = abi::Items<HalyardPass>(encoder.graphics.passes)[command.detail];
  if (pass.depth_stencil == HALYARD_NO_INDEX) return;
  const auto& both =
      abi::Items<HalyardAttachment>(encoder.graphics.attachments)[pass.depth_stencil];
  if (both.sampled_aspect != 0)
    change_aspect(encoder, view_of(encoder, both.image), both.sampled_aspect, to);
}

void bind_vertices(const Encoder& encoder, HalyardSpan ranges) {
  std::array<VkBuffer, HALYARD_MAX_VERTEX_BUFFERS> buffers;
  std::array<VkDeviceSize, HALYARD_MAX_VERTEX_BUFFERS> offsets;
  std::array<VkDeviceSize, HALYARD_MAX_VERTEX_BUFFERS> sizes;
  for (std::uint32_t index = 0; index < ranges.count; ++index) {
    const VkDescriptorBufferInfo range = encoder.range(ranges.first + index);
    buffers[index] = range.buffer;
    offsets[index] = range.offset;
    sizes[index] = range.range;
  }
  // With the sizes, robustness keeps a stray index within the range and not just the buffer.
  if (encoder.vk.CmdBindVertexBuffers2 != nullptr) {
    encoder.vk.CmdBindVertexBuffers2(encoder.commands, 0, ranges.count, buffers.data(),
                                     offsets.data(), sizes.data(), nullptr);
  } else {
    encoder.vk.CmdBindVertexBuffers(encoder.commands, 0, ranges.count, buffers.data(),
                                    offsets.data());
  }
}

[[gnu::noinline]] void set_changes(const Encoder& encoder, const HalyardCommand& command,
                                   const HalyardDraw& draw) {
  const HalyardGraphicsPlan& graphics = encoder.graphics;
  set_state(encoder, *abi::Items<const HalyardRenderState*>(graphics.states)[draw.state],
            draw.state_changes & encoder.kernel_of(command).dynamic());
  set_settings(encoder, abi::Items<HalyardDrawSettings>(graphics.settings)[draw.settings],
               command.changes);
  if ((command.changes & HALYARD_CHANGES_VERTICES) != 0) bind_vertices(encoder, draw.vertices);
  if ((command.changes & HALYARD_CHANGES_INDICES) != 0) {
    const VkDescriptorBufferInfo indices = encoder.range(draw.indices);
    encoder.vk.CmdBindIndexBuffer(
        encoder.commands, indices.buffer, indices.offset,
        draw.index_size == 2 ? VK_INDEX_TYPE_UINT16 : VK_INDEX_TYPE_UINT32);
  }
}

/// Takes as many calls as the device needs: without multiDrawIndirect, one for each draw.
void draw_indirectly(const Encoder& encoder, const HalyardDraw& draw,
                     PFN_vkCmdDrawIndirect function, PFN_vkCmdDrawIndirectCount with_count,
                     std::uint32_t record_size) {
  const Device& device = encoder.device;
  const std::uint32_t most = device.features.v10.multiDrawIndirect != VK_FALSE
                                 ? device.adapter.support.properties.v10.limits.maxDrawIndirectCount
                                 : 1;
  const std::uint32_t stride = draw.indirect_stride != 0 ? draw.indirect_stride : record_size;
  const VkDescriptorBufferInfo lists = encoder.range(draw.indirect);
  if (draw.reads_count != 0) {
    if (draw.indirect_count > most) {
      throw Failure(HALYARD_LIMIT_EXCEEDED,
                    "a draw that reads its count has an indirect_count of " +
                        std::to_string(draw.indirect_count) + ", over the device's limit of " +
                        std::to_string(most));
    }
    const VkDescriptorBufferInfo number = encoder.range(draw.indirect + 1);
    with_count(encoder.commands, lists.buffer, lists.offset, number.buffer, number.offset,
               draw.indirect_count, stride);
    ++encoder.counters.draws;
    return;
  }
  for (std::uint32_t done = 0; done < draw.indirect_count;) {
    const std::uint32_t some = std::min(most, draw.indirect_count - done);
    function(encoder.commands, lists.buffer, lists.offset + (VkDeviceSize{done} * stride), some,
             stride);
    ++encoder.counters.draws;
    done += some;
  }
}

void issue_draw(const Encoder& encoder, const HalyardCommand& command, const HalyardDraw& draw) {
  const DeviceFunctions& vk = encoder.vk;
  const bool mesh = command.kind == HALYARD_COMMAND_DRAW_MESH;
  const bool indexed = draw.indices != HALYARD_NO_INDEX;
  if (draw.indirect != HALYARD_NO_INDEX) {
    if (mesh) {
      draw_indirectly(encoder, draw, vk.CmdDrawMeshTasksIndirect, vk.CmdDrawMeshTasksIndirectCount,
                      sizeof(VkDrawMeshTasksIndirectCommandEXT));
    } else if (indexed) {
      draw_indirectly(encoder, draw, vk.CmdDrawIndexedIndirect, vk.CmdDrawIndexedIndirectCount,
                      sizeof(VkDrawIndexedIndirectCommand));
    } else {
      draw_indirectly(encoder, draw, vk.CmdDrawIndirect, vk.CmdDrawIndirectCount,
                      sizeof(VkDrawIndirectCommand));
    }
    return;
  }
  if (mesh) {
    vk.CmdDrawMeshTasks(encoder.commands, command.groups[0], command.groups[1], command.groups[2]);
  } else if (indexed) {
    vk.CmdDrawIndexed(encoder.commands, draw.count, draw.instances, draw.first, draw.base_vertex,
                      draw.first_instance);
  } else {
    vk.CmdDraw(encoder.commands, draw.count, draw.instances, draw.first, draw.first_instance);
  }
  ++encoder.counters.draws;
}

}  // namespace

void begin_pass(const Encoder& encoder, const HalyardCommand& command, VkRenderingFlags flags) {
  const HalyardPass& pass = abi::Items<HalyardPass>(encoder.graphics.passes)[command.detail];
  const abi::Items<HalyardAttachment> attachments = encoder.graphics.attachments;
  std::array<VkRenderingAttachmentInfo, HALYARD_MAX_COLOR_TARGETS> colors;
  VkRenderingInfo info{.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                       .flags = flags,
                       .renderArea = {.extent = {pass.size[0], pass.size[1]}},
                       .layerCount = pass.layers,
                       .viewMask = view_mask_of(pass.views),
                       .pColorAttachments = colors.data()};
  for (const HalyardAttachment& color : attachments.slice(pass.colors)) {
    colors[info.colorAttachmentCount++] =
        attachment_info(encoder, color, {color.load, color.discard, VK_RESOLVE_MODE_AVERAGE_BIT});
  }

  VkRenderingAttachmentInfo depth;
  VkRenderingAttachmentInfo stencil;
  if (pass.depth_stencil != HALYARD_NO_INDEX) {
    const HalyardAttachment& both = attachments[pass.depth_stencil];
    const FormatInfo& format = info_of(view_of(encoder, both.image).texture().format());
    depth = attachment_info(encoder, both,
                            {both.load, both.discard_depth, kDepthResolves[both.depth_resolve],
                             Aspect(both.sampled_aspect) == Aspect::depth});
    stencil =
        attachment_info(encoder, both,
                        {both.stencil_load, both.discard_stencil, VK_RESOLVE_MODE_SAMPLE_ZERO_BIT,
                         Aspect(both.sampled_aspect) == Aspect::stencil});
    if (format.depth) info.pDepthAttachment = &depth;
    if (format.stencil) info.pStencilAttachment = &stencil;
  }
  if ((flags & VK_RENDERING_RESUMING_BIT) == 0) {
    change_sampled_aspect(encoder, command, HALYARD_TEXTURE_SHADER);
    ++encoder.counters.passes;
  }
  encoder.vk.CmdBeginRendering(encoder.commands, &info);
}

void draw(const Encoder& encoder, const HalyardCommand& command) {
  const HalyardDraw& detail = abi::Items<HalyardDraw>(encoder.graphics.draws)[command.detail];
  encoder.bind(command, VK_PIPELINE_BIND_POINT_GRAPHICS);
  if ((command.changes | detail.state_changes) != 0) set_changes(encoder, command, detail);
  issue_draw(encoder, command, detail);
}

void suspend_pass(const Encoder& encoder) { encoder.vk.CmdEndRendering(encoder.commands); }

void end_pass(const Encoder& encoder, const HalyardCommand& command) {
  encoder.vk.CmdEndRendering(encoder.commands);
  change_sampled_aspect(encoder, command, HALYARD_TEXTURE_TARGET);
}

}  // namespace halyard::vulkan
