// The commands of passes and render bundles.

#include <cmath>

#include "api/encoding.hpp"
#include "device/device.hpp"
#include "objects/pipeline.hpp"
#include "rules/enums.hpp"
#include "rules/limits.hpp"

namespace halyard::webgpu {
namespace {

void push_debug_group(Encoder& encoder, WGPUStringView label) {
  encoder.encode(cmd::PushDebugGroup::kName, [&](Stream& stream) {
    stream.add_label(text_of(label));
    stream.add(cmd::PushDebugGroup{});
  });
}

[[gnu::flatten]] void set_pipeline(auto encoder, auto pipeline) {
  encode(encoder, [&](Stream& stream) {
    return cmd::SetPipeline{{needed(stream, pipeline, "the pipeline").index}};
  });
}

[[gnu::flatten]] void set_bind_group(Encoder& encoder, std::uint32_t index, WGPUBindGroup group,
                                     std::size_t count, const std::uint32_t* offsets) {
  encoder.encode(cmd::SetBindGroup::kName, [&](Stream& stream) {
    require(count <= kMaxDynamicOffsets, "{} dynamic offsets are more than any layout takes",
            count);
    stream.add(cmd::SetBindGroup{index, stream.id_of(from(group))},
               bytes_of(items_of(offsets, count, "dynamicOffsets")));
  });
}

void set_immediates(Encoder& encoder, std::uint32_t offset, const void* data, std::size_t size) {
  encoder.encode(cmd::SetImmediates::kName, [&](Stream& stream) {
    require_multiple("the size", size, 4);
    require_limit("the size", size, "maxImmediateSize",
                  encoder.device->caps.limits.maxImmediateSize);
    stream.add(cmd::SetImmediates{offset},
               items_of(static_cast<const std::byte*>(data), size, "the data"));
  });
}

[[gnu::flatten]] void set_vertex_buffer(auto encoder, std::uint32_t slot, WGPUBuffer buffer,
                                        std::uint64_t offset, std::uint64_t size) {
  encode(encoder, [&](Stream& stream) {
    if (buffer == nullptr)
      return cmd::SetVertexBuffer{slot, {{}, offset, size == WGPU_WHOLE_SIZE ? 0 : size}};
    return cmd::SetVertexBuffer{slot, range_in(stream, buffer, offset, size)};
  });
}

[[gnu::flatten]] void set_index_buffer(auto encoder, WGPUBuffer buffer, WGPUIndexFormat format,
                                       std::uint64_t offset, std::uint64_t size) {
  encode(encoder, [&](Stream& stream) {
    return cmd::SetIndexBuffer{index_size_of(format), range_in(stream, buffer, offset, size)};
  });
}

void write_timestamp(auto encoder, WGPUQuerySet set, std::uint32_t index) {
  encode(encoder, [&](Stream& stream) {
    from(encoder)->device->caps.features.require(WGPUNativeFeature_TimestampQueryInsidePasses,
                                                 "it");
    stream.has_timestamps_in_passes = true;
    return cmd::WriteTimestamp{needed(stream, set, "the query set"), index};
  });
}

enum class Drawn : std::uint8_t { vertices, indices };

void draw_indirect(auto encoder, Drawn drawn, WGPUBuffer buffer, std::uint64_t offset,
                   std::uint32_t records = 1, std::optional<WGPUBuffer> count = std::nullopt,
                   std::uint64_t count_offset = 0) {
  encode(encoder, [&](Stream& stream) {
    stream.has_indirect_draws = true;
    return cmd::DrawIndirect{
        drawn == Drawn::indices ? 1U : 0U,
        needed(stream, buffer, "the buffer"),
        offset,
        records,
        count ? needed(stream, *count, "the count's buffer") : cmd::Id<Buffer>(),
        count_offset};
  });
}

}  // namespace
}  // namespace halyard::webgpu

using namespace halyard::webgpu;

// A marker takes no time, so a trace has nothing to show for it.
#define HALYARD_DEBUG_COMMANDS(Name)                                                            \
  void wgpu##Name##PushDebugGroup(WGPU##Name encoder, WGPUStringView label) {                   \
    push_debug_group(*from(encoder), label);                                                    \
  }                                                                                             \
  void wgpu##Name##PopDebugGroup(WGPU##Name encoder) { append(encoder, cmd::PopDebugGroup{}); } \
  void wgpu##Name##InsertDebugMarker(WGPU##Name encoder, WGPUStringView) {                      \
    from(encoder)->encode("InsertDebugMarker", [](Stream&) {});                                 \
  }

#define HALYARD_BINDING_COMMANDS(Name, PipelineType)                                     \
  void wgpu##Name##SetPipeline(WGPU##Name encoder, PipelineType pipeline) {              \
    set_pipeline(encoder, pipeline);                                                     \
  }                                                                                      \
  void wgpu##Name##SetBindGroup(WGPU##Name encoder, uint32_t index, WGPUBindGroup group, \
                                size_t count, const uint32_t* offsets) {                 \
    set_bind_group(*from(encoder), index, group, count, offsets);                        \
  }                                                                                      \
  void wgpu##Name##SetImmediates(WGPU##Name encoder, uint32_t offset, const void* data,  \
                                 size_t size) {                                          \
    set_immediates(*from(encoder), offset, data, size);                                  \
  }

#define HALYARD_DRAW_COMMANDS(Name)                                                              \
  void wgpu##Name##SetVertexBuffer(WGPU##Name encoder, uint32_t slot, WGPUBuffer buffer,         \
                                   uint64_t offset, uint64_t size) {                             \
    set_vertex_buffer(encoder, slot, buffer, offset, size);                                      \
  }                                                                                              \
  void wgpu##Name##SetIndexBuffer(WGPU##Name encoder, WGPUBuffer buffer, WGPUIndexFormat format, \
                                  uint64_t offset, uint64_t size) {                              \
    set_index_buffer(encoder, buffer, format, offset, size);                                     \
  }                                                                                              \
  void wgpu##Name##Draw(WGPU##Name encoder, uint32_t count, uint32_t instances, uint32_t first,  \
                        uint32_t first_instance) {                                               \
    append(encoder, cmd::Draw{count, instances, first, first_instance});                         \
  }                                                                                              \
  void wgpu##Name##DrawIndexed(WGPU##Name encoder, uint32_t count, uint32_t instances,           \
                               uint32_t first, int32_t base_vertex, uint32_t first_instance) {   \
    append(encoder, cmd::DrawIndexed{count, instances, first, base_vertex, first_instance});     \
  }                                                                                              \
  void wgpu##Name##DrawIndirect(WGPU##Name encoder, WGPUBuffer buffer, uint64_t offset) {        \
    draw_indirect(encoder, Drawn::vertices, buffer, offset);                                     \
  }                                                                                              \
  void wgpu##Name##DrawIndexedIndirect(WGPU##Name encoder, WGPUBuffer buffer, uint64_t offset) { \
    draw_indirect(encoder, Drawn::indices, buffer, offset);                                      \
  }

HALYARD_DEBUG_COMMANDS(CommandEncoder)
HALYARD_DEBUG_COMMANDS(ComputePassEncoder)
HALYARD_DEBUG_COMMANDS(RenderPassEncoder)
HALYARD_DEBUG_COMMANDS(RenderBundleEncoder)
HALYARD_BINDING_COMMANDS(ComputePassEncoder, WGPUComputePipeline)
HALYARD_BINDING_COMMANDS(RenderPassEncoder, WGPURenderPipeline)
HALYARD_BINDING_COMMANDS(RenderBundleEncoder, WGPURenderPipeline)
HALYARD_DRAW_COMMANDS(RenderPassEncoder)
HALYARD_DRAW_COMMANDS(RenderBundleEncoder)

void wgpuComputePassEncoderDispatchWorkgroups(WGPUComputePassEncoder encoder, uint32_t x,
                                              uint32_t y, uint32_t z) {
  append(encoder, cmd::Dispatch{x, y, z});
}

void wgpuComputePassEncoderDispatchWorkgroupsIndirect(WGPUComputePassEncoder encoder,
                                                      WGPUBuffer buffer, uint64_t offset) {
  encode(encoder, [&](Stream& stream) {
    return cmd::DispatchIndirect{needed(stream, buffer, "the buffer"), offset};
  });
}

void wgpuComputePassEncoderWriteTimestamp(WGPUComputePassEncoder encoder, WGPUQuerySet querySet,
                                          uint32_t queryIndex) {
  write_timestamp(encoder, querySet, queryIndex);
}

void wgpuRenderPassEncoderWriteTimestamp(WGPURenderPassEncoder encoder, WGPUQuerySet querySet,
                                         uint32_t queryIndex) {
  write_timestamp(encoder, querySet, queryIndex);
}

void wgpuComputePassEncoderEnd(WGPUComputePassEncoder encoder) { from(encoder)->end(); }
void wgpuRenderPassEncoderEnd(WGPURenderPassEncoder encoder) { from(encoder)->end(); }

void wgpuRenderPassEncoderSetViewport(WGPURenderPassEncoder encoder, float x, float y, float width,
                                      float height, float minDepth, float maxDepth) {
  append(encoder, cmd::SetViewport{x, y, width, height, minDepth, maxDepth});
}

void wgpuRenderPassEncoderSetScissorRect(WGPURenderPassEncoder encoder, uint32_t x, uint32_t y,
                                         uint32_t width, uint32_t height) {
  append(encoder, cmd::SetScissor{x, y, width, height});
}

void wgpuRenderPassEncoderSetBlendConstant(WGPURenderPassEncoder encoder, const WGPUColor* color) {
  const auto channel = [](double value) {
    require(std::isfinite(static_cast<float>(value)), "a channel is {}", value);
    return static_cast<float>(value);
  };
  encode(encoder, [&](Stream&) {
    const auto [r, g, b, a] = required(color, "the color");
    return cmd::SetBlendConstant{{channel(r), channel(g), channel(b), channel(a)}};
  });
}

void wgpuRenderPassEncoderSetStencilReference(WGPURenderPassEncoder encoder, uint32_t reference) {
  append(encoder, cmd::SetStencilReference{reference});
}

void wgpuRenderPassEncoderBeginOcclusionQuery(WGPURenderPassEncoder encoder, uint32_t queryIndex) {
  append(encoder, cmd::BeginOcclusionQuery{queryIndex});
}

void wgpuRenderPassEncoderEndOcclusionQuery(WGPURenderPassEncoder encoder) {
  append(encoder, cmd::EndOcclusionQuery{});
}

void wgpuRenderPassEncoderExecuteBundles(WGPURenderPassEncoder encoder, size_t bundleCount,
                                         const WGPURenderBundle* bundles) {
  from(encoder)->encode(cmd::ExecuteBundle::kName, [&](Stream& stream) {
    if (bundleCount == 0) stream.add(cmd::ExecuteBundle{});
    for (const WGPURenderBundle bundle : items_of(bundles, bundleCount, "bundles")) {
      stream.add(cmd::ExecuteBundle{needed(stream, bundle, "a bundle")});
      stream.has_indirect_draws |= from(bundle)->stream->has_indirect_draws;
    }
  });
}

void wgpuRenderPassEncoderMultiDrawIndirect(WGPURenderPassEncoder encoder, WGPUBuffer buffer,
                                            uint64_t offset, uint32_t count) {
  draw_indirect(encoder, Drawn::vertices, buffer, offset, count);
}

void wgpuRenderPassEncoderMultiDrawIndexedIndirect(WGPURenderPassEncoder encoder, WGPUBuffer buffer,
                                                   uint64_t offset, uint32_t count) {
  draw_indirect(encoder, Drawn::indices, buffer, offset, count);
}

void wgpuRenderPassEncoderMultiDrawIndirectCount(WGPURenderPassEncoder encoder, WGPUBuffer buffer,
                                                 uint64_t offset, WGPUBuffer count_buffer,
                                                 uint64_t count_buffer_offset, uint32_t max_count) {
  draw_indirect(encoder, Drawn::vertices, buffer, offset, max_count, count_buffer,
                count_buffer_offset);
}

void wgpuRenderPassEncoderMultiDrawIndexedIndirectCount(WGPURenderPassEncoder encoder,
                                                        WGPUBuffer buffer, uint64_t offset,
                                                        WGPUBuffer count_buffer,
                                                        uint64_t count_buffer_offset,
                                                        uint32_t max_count) {
  draw_indirect(encoder, Drawn::indices, buffer, offset, max_count, count_buffer,
                count_buffer_offset);
}

WGPURenderBundleEncoder wgpuDeviceCreateRenderBundleEncoder(
    WGPUDevice device, const WGPURenderBundleEncoderDescriptor* descriptor) {
  return handle_of(create<RenderBundleEncoder>(*from(device), descriptor).leak());
}

WGPURenderBundle wgpuRenderBundleEncoderFinish(WGPURenderBundleEncoder encoder,
                                               const WGPURenderBundleDescriptor* descriptor) {
  return handle_of(from(encoder)->finish(label_of(descriptor)).leak());
}
