// The commands outside passes.

#include "api/calls.hpp"
#include "api/encoding.hpp"

namespace halyard::webgpu {
namespace {

cmd::TextureEnd texture_end(Stream& stream, const WGPUTexelCopyTextureInfo* given) {
  const WGPUTexelCopyTextureInfo& it = required(given, "the texture's side of the copy");
  return {needed(stream, it.texture, "the texture"), {it.mipLevel, it.origin, it.aspect}};
}

void copy_linear(WGPUCommandEncoder encoder, bool to_texture, const WGPUTexelCopyBufferInfo* linear,
                 const WGPUTexelCopyTextureInfo* texture, const WGPUExtent3D* size) {
  encode(encoder, [&](Stream& stream) {
    const auto& [layout, buffer] = required(linear, "the buffer's side of the copy");
    return cmd::CopyLinear{to_texture ? 1U : 0U,
                           needed(stream, buffer, "the buffer"),
                           layout.offset,
                           layout.bytesPerRow,
                           layout.rowsPerImage,
                           texture_end(stream, texture),
                           required(size, "the size")};
  });
}

}  // namespace
}  // namespace halyard::webgpu

using namespace halyard::webgpu;

WGPUCommandEncoder wgpuDeviceCreateCommandEncoder(WGPUDevice device,
                                                  const WGPUCommandEncoderDescriptor* descriptor) {
  return handle_of(Ref<CommandEncoder>::make(*from(device), label_of(descriptor)).leak());
}

WGPUCommandBuffer wgpuCommandEncoderFinish(WGPUCommandEncoder commandEncoder,
                                           const WGPUCommandBufferDescriptor* descriptor) {
  CommandEncoder& self = *from(commandEncoder);
  return handle_of(self.finish(label_of(descriptor), Device::of(self).queue.cache).leak());
}

WGPUComputePassEncoder wgpuCommandEncoderBeginComputePass(
    WGPUCommandEncoder commandEncoder, const WGPUComputePassDescriptor* descriptor) {
  return handle_of(from(commandEncoder)->begin_compute_pass(descriptor).leak());
}

WGPURenderPassEncoder wgpuCommandEncoderBeginRenderPass(
    WGPUCommandEncoder commandEncoder, const WGPURenderPassDescriptor* descriptor) {
  return handle_of(from(commandEncoder)->begin_render_pass(descriptor).leak());
}

void wgpuCommandEncoderClearBuffer(WGPUCommandEncoder commandEncoder, WGPUBuffer buffer,
                                   uint64_t offset, uint64_t size) {
  encode(commandEncoder,
         [&](Stream& stream) { return cmd::ClearBuffer{range_in(stream, buffer, offset, size)}; });
}

void wgpuCommandEncoderClearTexture(WGPUCommandEncoder commandEncoder, WGPUTexture texture,
                                    const WGPUImageSubresourceRange* range) {
  const WGPUImageSubresourceRange all{.mipLevelCount = WGPU_MIP_LEVEL_COUNT_UNDEFINED,
                                      .arrayLayerCount = WGPU_ARRAY_LAYER_COUNT_UNDEFINED};
  encode(commandEncoder, [&](Stream& stream) {
    return cmd::ClearTexture{needed(stream, texture, "the texture"),
                             range != nullptr ? *range : all};
  });
}

void wgpuCommandEncoderCopyBufferToBuffer(WGPUCommandEncoder commandEncoder, WGPUBuffer source,
                                          uint64_t sourceOffset, WGPUBuffer destination,
                                          uint64_t destinationOffset, uint64_t size) {
  encode(commandEncoder, [&](Stream& stream) {
    const cmd::BufferRange read = range_in(stream, source, sourceOffset, size);
    Buffer& written = required(from(destination), "the destination");
    return cmd::CopyBuffer{read, stream.id_of_target(&written, read.size == written.size),
                           destinationOffset};
  });
}

void wgpuCommandEncoderCopyBufferToTexture(WGPUCommandEncoder commandEncoder,
                                           const WGPUTexelCopyBufferInfo* source,
                                           const WGPUTexelCopyTextureInfo* destination,
                                           const WGPUExtent3D* copySize) {
  copy_linear(commandEncoder, true, source, destination, copySize);
}

void wgpuCommandEncoderCopyTextureToBuffer(WGPUCommandEncoder commandEncoder,
                                           const WGPUTexelCopyTextureInfo* source,
                                           const WGPUTexelCopyBufferInfo* destination,
                                           const WGPUExtent3D* copySize) {
  copy_linear(commandEncoder, false, destination, source, copySize);
}

void wgpuCommandEncoderCopyTextureToTexture(WGPUCommandEncoder commandEncoder,
                                            const WGPUTexelCopyTextureInfo* source,
                                            const WGPUTexelCopyTextureInfo* destination,
                                            const WGPUExtent3D* copySize) {
  encode(commandEncoder, [&](Stream& stream) {
    return cmd::CopyTexture{texture_end(stream, source), texture_end(stream, destination),
                            required(copySize, "the size")};
  });
}

void wgpuCommandEncoderResolveQuerySet(WGPUCommandEncoder commandEncoder, WGPUQuerySet querySet,
                                       uint32_t firstQuery, uint32_t queryCount,
                                       WGPUBuffer destination, uint64_t destinationOffset) {
  encode(commandEncoder, [&](Stream& stream) {
    return cmd::ResolveQuerySet{needed(stream, querySet, "the query set"), firstQuery, queryCount,
                                needed(stream, destination, "the destination"), destinationOffset};
  });
}

void wgpuCommandEncoderWriteTimestamp(WGPUCommandEncoder commandEncoder, WGPUQuerySet querySet,
                                      uint32_t queryIndex) {
  encode(commandEncoder, [&](Stream& stream) {
    return cmd::WriteTimestamp{needed(stream, querySet, "the query set"), queryIndex};
  });
}
