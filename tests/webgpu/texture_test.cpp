// Aspects, slices and swizzles, which wgpu-py cannot name. test_results.py has the other tests of
// textures.
#include "webgpu/session.hpp"

namespace halyard::test {
namespace {

using testing::ElementsAre;

class WebGpuTextures : public WebGpuSession {
 protected:
  WebGpuTextures() { features_ = {WGPUFeatureName_TextureComponentSwizzle}; }

  /// Each layer or slice is one texel.
  WGPUTexture texture(WGPUTextureFormat format, WGPUTextureDimension dimension,
                      std::uint32_t depth) {
    const WGPUTextureDescriptor descriptor{
        .usage = WGPUTextureUsage_RenderAttachment | WGPUTextureUsage_TextureBinding |
                 WGPUTextureUsage_CopySrc | WGPUTextureUsage_CopyDst,
        .dimension = dimension,
        .size = {1, 1, depth},
        .format = format,
        .mipLevelCount = 1,
        .sampleCount = 1};
    return keep(wgpuDeviceCreateTexture(device_, &descriptor), wgpuTextureRelease);
  }
  WGPUTextureView view_of(WGPUTexture texture) {
    return keep(wgpuTextureCreateView(texture, nullptr), wgpuTextureViewRelease);
  }

  std::vector<std::uint32_t> texels(WGPUTexture texture,
                                    WGPUTextureAspect aspect = WGPUTextureAspect_All) {
    const std::uint32_t depth = wgpuTextureGetDepthOrArrayLayers(texture);
    WGPUBuffer words = buffer(std::uint64_t{depth} * 4);
    submit([&](WGPUCommandEncoder encoder) {
      for (std::uint32_t z = 0; z < depth; ++z) {
        const WGPUTexelCopyTextureInfo from{texture, 0, {0, 0, z}, aspect};
        const WGPUTexelCopyBufferInfo to{{std::uint64_t{z} * 4, 256, 1}, words};
        const WGPUExtent3D one{1, 1, 1};
        wgpuCommandEncoderCopyTextureToBuffer(encoder, &from, &to, &one);
      }
    });
    return read(words);
  }
};

TEST_F(WebGpuTextures, OneSliceOfAVolumeIsClearedOrDiscarded) {
  WGPUTexture volume = texture(WGPUTextureFormat_R32Uint, WGPUTextureDimension_3D, 3);
  const auto clear = [&](std::uint32_t slice, double value, WGPUStoreOp store) {
    const WGPURenderPassColorAttachment target{.view = view_of(volume),
                                               .depthSlice = slice,
                                               .loadOp = WGPULoadOp_Clear,
                                               .storeOp = store,
                                               .clearValue = {value}};
    run_pass({.colorAttachmentCount = 1, .colorAttachments = &target});
  };
  clear(1, 7, WGPUStoreOp_Store);
  clear(2, 4'000'000'001, WGPUStoreOp_Store);
  EXPECT_THAT(texels(volume), ElementsAre(0, 7, 4'000'000'001));
  clear(1, 9, WGPUStoreOp_Discard);
  EXPECT_THAT(texels(volume), ElementsAre(0, 0, 4'000'000'001));
}

TEST_F(WebGpuTextures, ASwizzledViewIsSampledAndIsNoAttachment) {
  WGPUTexture image = texture(WGPUTextureFormat_RGBA8Uint, WGPUTextureDimension_2D, 1);
  WGPURenderPassColorAttachment target{.view = view_of(image),
                                       .depthSlice = WGPU_DEPTH_SLICE_UNDEFINED,
                                       .loadOp = WGPULoadOp_Clear,
                                       .storeOp = WGPUStoreOp_Store,
                                       .clearValue = {10, 20, 30, 40}};
  const auto clear = [&] { run_pass({.colorAttachmentCount = 1, .colorAttachments = &target}); };
  for (int repeat = 0; repeat < 3; ++repeat) clear();

  WGPUComputePipeline load = pipeline(R"(
    @group(0) @binding(0) var<storage, read_write> texel: vec4u;
    @group(0) @binding(1) var image: texture_2d<u32>;
    @compute @workgroup_size(1) fn main() { texel = textureLoad(image, vec2(0), 0); })");
  WGPUBuffer texel = buffer(16);
  const auto seen_through = [&](WGPUTextureComponentSwizzle swizzle) {
    WGPUTextureComponentSwizzleDescriptor chained{
        {nullptr, WGPUSType_TextureComponentSwizzleDescriptor}, swizzle};
    const WGPUTextureViewDescriptor descriptor{
        .nextInChain = &chained.chain, .mipLevelCount = 1, .arrayLayerCount = 1};
    target.view = keep(wgpuTextureCreateView(image, &descriptor), wgpuTextureViewRelease);
    dispatch(load, {texel, target.view});
    return read(texel);
  };
  EXPECT_THAT(seen_through({WGPUComponentSwizzle_A, WGPUComponentSwizzle_One}),
              ElementsAre(40, 1, 30, 40));
  EXPECT_THAT(seen_through({WGPUComponentSwizzle_Zero, WGPUComponentSwizzle_R}),
              ElementsAre(0, 10, 30, 40));
  EXPECT_THAT(error_of(clear), testing::HasSubstr("is swizzled"));
}

TEST_F(WebGpuTextures, StencilIsKeptWhenDepthIsDiscardedAndZeroWhenItIs) {
  WGPUTexture both = texture(WGPUTextureFormat_Depth24PlusStencil8, WGPUTextureDimension_2D, 1);
  EXPECT_THAT(texels(both, WGPUTextureAspect_StencilOnly), ElementsAre(0));
  WGPURenderPassDepthStencilAttachment target{.view = view_of(both),
                                              .depthLoadOp = WGPULoadOp_Clear,
                                              .depthStoreOp = WGPUStoreOp_Discard,
                                              .stencilLoadOp = WGPULoadOp_Clear,
                                              .stencilStoreOp = WGPUStoreOp_Store,
                                              .stencilClearValue = 5};
  run_pass({.depthStencilAttachment = &target});
  EXPECT_THAT(texels(both, WGPUTextureAspect_StencilOnly), ElementsAre(5));
  std::swap(target.depthStoreOp, target.stencilStoreOp);
  run_pass({.depthStencilAttachment = &target});
  EXPECT_THAT(texels(both, WGPUTextureAspect_StencilOnly), ElementsAre(0));
}

}  // namespace
}  // namespace halyard::test
