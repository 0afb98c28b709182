#pragma once

#include <array>

#include "halyard/bytes.hpp"
#include "runners/wgpu_gpu.hpp"

/// What drawing with wgpu takes, whatever is drawn.
namespace halyard::bench::wgpu {

inline constexpr WGPUTextureFormat kColorFormat = WGPUTextureFormat_RGBA8Unorm;
inline constexpr WGPUTextureFormat kDepthFormat = WGPUTextureFormat_Depth32Float;

/// By Compare.
inline constexpr std::array kCompareFunctions{
    WGPUCompareFunction_Never,        WGPUCompareFunction_Less,    WGPUCompareFunction_Equal,
    WGPUCompareFunction_LessEqual,    WGPUCompareFunction_Greater, WGPUCompareFunction_NotEqual,
    WGPUCompareFunction_GreaterEqual, WGPUCompareFunction_Always};

/// A vertex is two floats.
inline constexpr WGPUVertexAttribute kCorner{.format = WGPUVertexFormat_Float32x2};
inline constexpr WGPUVertexBufferLayout kCornerLayout{.stepMode = WGPUVertexStepMode_Vertex,
                                                      .arrayStride = 8,
                                                      .attributeCount = 1,
                                                      .attributes = &kCorner};

/// A pass and a bundle take the same calls under different names.
template <class Encoder>
struct DrawCalls {
  void (*set_vertex_buffer)(Encoder, std::uint32_t, WGPUBuffer, std::uint64_t, std::uint64_t);
  void (*set_index_buffer)(Encoder, WGPUBuffer, WGPUIndexFormat, std::uint64_t, std::uint64_t);
  void (*set_pipeline)(Encoder, WGPURenderPipeline);
  void (*set_bind_group)(Encoder, std::uint32_t, WGPUBindGroup, std::size_t, const std::uint32_t*);
  void (*draw)(Encoder, std::uint32_t, std::uint32_t, std::uint32_t, std::uint32_t);
  void (*draw_indexed)(Encoder, std::uint32_t, std::uint32_t, std::uint32_t, std::int32_t,
                       std::uint32_t);
};

inline constexpr DrawCalls<WGPURenderPassEncoder> kInPass{wgpuRenderPassEncoderSetVertexBuffer,
                                                          wgpuRenderPassEncoderSetIndexBuffer,
                                                          wgpuRenderPassEncoderSetPipeline,
                                                          wgpuRenderPassEncoderSetBindGroup,
                                                          wgpuRenderPassEncoderDraw,
                                                          wgpuRenderPassEncoderDrawIndexed};
inline constexpr DrawCalls<WGPURenderBundleEncoder> kInBundle{
    wgpuRenderBundleEncoderSetVertexBuffer,
    wgpuRenderBundleEncoderSetIndexBuffer,
    wgpuRenderBundleEncoderSetPipeline,
    wgpuRenderBundleEncoderSetBindGroup,
    wgpuRenderBundleEncoderDraw,
    wgpuRenderBundleEncoderDrawIndexed};

inline Owned<WGPUBuffer> upload(const Gpu& gpu, Bytes bytes, WGPUBufferUsage usage) {
  Owned<WGPUBuffer> buffer = gpu.create_buffer(bytes.size(), usage);
  wgpuQueueWriteBuffer(gpu.queue(), buffer.get(), 0, bytes.data(), bytes.size());
  return buffer;
}

/// A square texture and its view.
struct Image {
  Image(const Gpu& gpu, WGPUTextureFormat format, std::uint32_t size, WGPUTextureUsage usage)
      : extent{size, size, 1} {
    const WGPUTextureDescriptor desc{.usage = usage,
                                     .dimension = WGPUTextureDimension_2D,
                                     .size = extent,
                                     .format = format,
                                     .mipLevelCount = 1,
                                     .sampleCount = 1};
    texture = own(wgpuDeviceCreateTexture(gpu.device(), &desc));
    view = own(wgpuTextureCreateView(texture.get(), nullptr));
  }

  void write(const Gpu& gpu, Bytes texels) const {
    const WGPUTexelCopyTextureInfo to = whole();
    const WGPUTexelCopyBufferLayout from = rows();
    wgpuQueueWriteTexture(gpu.queue(), &to, texels.data(), texels.size(), &from, &extent);
  }

  void read(const Gpu& gpu, std::span<std::uint32_t> texels) const {
    const auto buffer = gpu.create_buffer(texels.size_bytes(), WGPUBufferUsage_CopySrc);
    const WGPUTexelCopyTextureInfo from = whole();
    const WGPUTexelCopyBufferInfo to{.layout = rows(), .buffer = buffer.get()};
    gpu.submit([&](WGPUCommandEncoder encoder) {
      wgpuCommandEncoderCopyTextureToBuffer(encoder, &from, &to, &extent);
    });
    gpu.read(buffer.get(), texels);
  }

  WGPUExtent3D extent;
  Owned<WGPUTexture> texture;
  Owned<WGPUTextureView> view;

 private:
  WGPUTexelCopyTextureInfo whole() const {
    return {.texture = texture.get(), .aspect = WGPUTextureAspect_All};
  }
  WGPUTexelCopyBufferLayout rows() const {
    return {.bytesPerRow = 4 * extent.width, .rowsPerImage = extent.height};
  }
};

/// Begins a pass that clears its targets. Either may be null.
inline Owned<WGPURenderPassEncoder> begin_pass(WGPUCommandEncoder encoder, const Image* color,
                                               const Image* depth, float clear_depth,
                                               WGPUStoreOp store_depth) {
  const WGPURenderPassColorAttachment colors{.view = color ? color->view.get() : nullptr,
                                             .depthSlice = WGPU_DEPTH_SLICE_UNDEFINED,
                                             .loadOp = WGPULoadOp_Clear,
                                             .storeOp = WGPUStoreOp_Store};
  const WGPURenderPassDepthStencilAttachment depths{.view = depth ? depth->view.get() : nullptr,
                                                    .depthLoadOp = WGPULoadOp_Clear,
                                                    .depthStoreOp = store_depth,
                                                    .depthClearValue = clear_depth};
  const WGPURenderPassDescriptor desc{.colorAttachmentCount = color ? 1U : 0U,
                                      .colorAttachments = &colors,
                                      .depthStencilAttachment = depth ? &depths : nullptr};
  return own(wgpuCommandEncoderBeginRenderPass(encoder, &desc));
}

/// A bundle of what `encode` records, for a pass with those targets.
template <class Encode>
Owned<WGPURenderBundle> record_bundle(const Gpu& gpu, bool has_color, bool has_depth,
                                      const Encode& encode) {
  const WGPURenderBundleEncoderDescriptor desc{
      .colorFormatCount = has_color ? 1U : 0U,
      .colorFormats = &kColorFormat,
      .depthStencilFormat = has_depth ? kDepthFormat : WGPUTextureFormat_Undefined,
      .sampleCount = 1};
  const auto encoder = own(wgpuDeviceCreateRenderBundleEncoder(gpu.device(), &desc));
  encode(encoder.get());
  return own(wgpuRenderBundleEncoderFinish(encoder.get(), nullptr));
}

}  // namespace halyard::bench::wgpu
