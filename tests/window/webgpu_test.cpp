// webgpu.h's surfaces, on a real window.
#include "support/heap_in_use.hpp"
#include "webgpu/session.hpp"
#include "x11_window.hpp"

namespace halyard::test {
namespace {

class WebGpuOnX11 : public WebGpuSession, protected X11Window {
 protected:
  void SetUp() override {
    ASSERT_NO_FATAL_FAILURE(open_window());
    WebGpuSession::SetUp();
    WGPUSurfaceSourceXCBWindow source{
        {nullptr, WGPUSType_SurfaceSourceXCBWindow}, connection_, window_};
    const WGPUSurfaceDescriptor descriptor{&source.chain};
    surface_ = keep(wgpuInstanceCreateSurface(instance_, &descriptor), wgpuSurfaceRelease);
  }

  void configure(Extent size, WGPUTextureUsage more_usage = 0,
                 WGPUTextureFormat format = WGPUTextureFormat_BGRA8Unorm) const {
    const WGPUSurfaceConfiguration configuration{
        .device = device_,
        .format = format,
        .usage = WGPUTextureUsage_RenderAttachment | more_usage,
        .width = size.width,
        .height = size.height};
    wgpuSurfaceConfigure(surface_, &configuration);
  }

  void clear_to(WGPUTextureView view, WGPUColor color) const {
    const WGPURenderPassColorAttachment target{.view = view,
                                               .depthSlice = WGPU_DEPTH_SLICE_UNDEFINED,
                                               .loadOp = WGPULoadOp_Clear,
                                               .storeOp = WGPUStoreOp_Store,
                                               .clearValue = color};
    run_pass({.colorAttachmentCount = 1, .colorAttachments = &target});
  }

  WGPUSurfaceGetCurrentTextureStatus show(WGPUColor color) {
    WGPUSurfaceTexture frame{};
    wgpuSurfaceGetCurrentTexture(surface_, &frame);
    last_view_ = keep(wgpuTextureCreateView(frame.texture, nullptr), wgpuTextureViewRelease);
    wgpuTextureRelease(frame.texture);
    clear_to(last_view_, color);
    EXPECT_EQ(wgpuSurfacePresent(surface_), WGPUStatus_Success);
    return frame.status;
  }

  WGPUSurface surface_ = nullptr;
  WGPUTextureView last_view_ = nullptr;
};

TEST_F(WebGpuOnX11, FramesAreShownAndReplayedWhicheverTextureTheyGet) {
  WGPUSurfaceCapabilities capabilities{};
  ASSERT_EQ(wgpuSurfaceGetCapabilities(surface_, adapter_, &capabilities), WGPUStatus_Success);
  EXPECT_THAT(std::span(capabilities.formats, capabilities.formatCount),
              testing::Contains(WGPUTextureFormat_BGRA8Unorm));
  wgpuSurfaceCapabilitiesFreeMembers(capabilities);

  for (const WGPUTextureUsage usage : {WGPUTextureUsage_None, WGPUTextureUsage_TextureBinding}) {
    configure(kSize, usage);
    const std::uint64_t before = counters().replayed;
    for (int frame = 0; frame < 12; ++frame) {
      EXPECT_EQ(show({frame % 2 * 1.0, 0, 1, 1}),
                WGPUSurfaceGetCurrentTextureStatus_SuccessOptimal);
      expect_filled(frame % 2 != 0 ? 0xFF00FF : 0x0000FF);
    }
    EXPECT_GT(counters().replayed, before);
  }
}

TEST_F(WebGpuOnX11, AResizedWindowIsSuboptimalUntilItIsConfiguredAgain) {
  constexpr Extent kSmaller{30, 20};
  configure(kSize);
  show({1, 0, 0, 1});
  resize_window(kSmaller);
  // A driver may notice only as a frame reaches the screen, and drop those that wait behind it.
  // There are fewer of those than a swapchain has textures.
  for (int frame = 0; frame < 16; ++frame) show({1, 0, 0, 1});
  EXPECT_EQ(show({0, 1, 0, 1}), WGPUSurfaceGetCurrentTextureStatus_SuccessSuboptimal);
  expect_filled(0x00FF00, kSmaller);
  configure(kSmaller);
  EXPECT_EQ(show({0, 0, 1, 1}), WGPUSurfaceGetCurrentTextureStatus_SuccessOptimal);
  expect_filled(0x0000FF, kSmaller);
}

TEST_F(WebGpuOnX11, ConfiguringAgainFreesTheTextureThatProgramsStillName) {
  constexpr Extent kLarge{2048, 2048};
  const auto configure_and_draw = [&](int rounds) {
    for (int round = 0; round < rounds; ++round) {
      configure(kLarge, WGPUTextureUsage_TextureBinding);
      for (int frame = 0; frame < 3; ++frame) show({1, 0, 0, 1});
      wgpuDevicePoll(device_, 1, nullptr);
    }
    return address_space_in_use();
  };
  const std::uint64_t before = configure_and_draw(4);
  EXPECT_LT(configure_and_draw(32), before + (std::uint64_t{256} << 20));
}

TEST_F(WebGpuOnX11, APresentedTextureAndABadConfigurationAreRefused) {
  configure(kSize);
  show({1, 0, 0, 1});
  EXPECT_THAT(error_of([&] { clear_to(last_view_, {}); }), testing::HasSubstr("is destroyed"));
  EXPECT_THAT(error_of([&] { configure(kSize, 0, WGPUTextureFormat_R32Uint); }),
              testing::HasSubstr("r32uint"));
}

}  // namespace
}  // namespace halyard::test
