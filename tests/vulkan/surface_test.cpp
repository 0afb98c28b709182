// The usage, alpha mode and colour space of a swapchain, on a headless surface.
#include <algorithm>
#include <array>

#include "support/inking.hpp"
#include "vulkan/through_shim.hpp"

namespace halyard::test {
namespace {

class HeadlessSurface : public ThroughShim {
 protected:
  HeadlessSurface() { shim().headless = true; }

  Surface surface() {
    device_ = must(open());
    return must(device_.create_surface({.window = XlibWindow{this, 1}, .size = kInkedShape.size}));
  }

  /// No driver here has a display for these.
  static void invent_colour_spaces() {
    static constexpr std::array<VkSurfaceFormatKHR, 6> kOffered{{
        {VK_FORMAT_B8G8R8A8_UNORM, VK_COLOR_SPACE_SRGB_NONLINEAR_KHR},
        {VK_FORMAT_B8G8R8A8_UNORM, VK_COLOR_SPACE_ADOBERGB_NONLINEAR_EXT},
        {VK_FORMAT_B8G8R8A8_SRGB, VK_COLOR_SPACE_DISPLAY_P3_NONLINEAR_EXT},
        {VK_FORMAT_R16G16B16A16_SFLOAT, VK_COLOR_SPACE_EXTENDED_SRGB_NONLINEAR_EXT},
        {VK_FORMAT_R16G16B16A16_SFLOAT, VK_COLOR_SPACE_EXTENDED_SRGB_LINEAR_EXT},
        {VK_FORMAT_A2B10G10R10_UNORM_PACK32, VK_COLOR_SPACE_HDR10_ST2084_EXT},
    }};
    shim().invented_functions["vkGetPhysicalDeviceSurfaceFormatsKHR"] =
        reinterpret_cast<PFN_vkVoidFunction>(
            +[](VkPhysicalDevice, VkSurfaceKHR, std::uint32_t* count, VkSurfaceFormatKHR* formats) {
              *count = kOffered.size();
              if (formats != nullptr) std::ranges::copy(kOffered, formats);
              return VK_SUCCESS;
            });
  }

  NamedDisplay display_;
};

TEST_F(HeadlessSurface, AKernelWritesItsTextureAndADrawSamplesIt) {
  const Surface pane = surface();
  must(pane.configure(
      {.format = Format::rgba8unorm, .usage = TextureUsage::sampled | TextureUsage::storage}));
  const Kernel flood = kernel("flood");
  const RenderPipeline inking = must(device_.create_render_pipeline(inking_pipeline()));
  for (int frame = 0; frame < 6; ++frame) {
    const Texture copy =
        must(device_.create_texture({.format = kInkedShape.format, .size = kInkedShape.size}));
    const Texture target = must(pane.acquire());
    Graph graph;
    graph.dispatch(flood, {.groups = {4, 4}, .bind = {target}});
    add_inking(graph, inking, {target, must(device_.create_sampler())}, copy);
    must(device_.submit(graph));
    must(pane.present());
    Words texels(16);
    must(device_.read(copy, writable_bytes_of(texels)));
    EXPECT_EQ(texels, Words(16, 0xFF0080FF));
  }
}

TEST_F(HeadlessSurface, EachAlphaModeThatItOffersReachesTheDriver) {
  const std::map<AlphaMode, VkCompositeAlphaFlagBitsKHR> native{
      {AlphaMode::opaque, VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR},
      {AlphaMode::premultiplied, VK_COMPOSITE_ALPHA_PRE_MULTIPLIED_BIT_KHR},
      {AlphaMode::unpremultiplied, VK_COMPOSITE_ALPHA_POST_MULTIPLIED_BIT_KHR},
      {AlphaMode::inherit, VK_COMPOSITE_ALPHA_INHERIT_BIT_KHR}};
  const Surface pane = surface();
  ASSERT_GT(pane.support().alpha_modes.size(), 1U);
  for (const AlphaMode mode : pane.support().alpha_modes) {
    must(pane.configure({.alpha = mode}));
    must(pane.acquire());
    must(pane.present());
    EXPECT_EQ(shim().swapchain.compositeAlpha, native.at(mode));
  }
}

TEST_F(HeadlessSurface, EachColourSpaceReachesTheDriverWithItsFormat) {
  invent_colour_spaces();
  const Surface pane = surface();
  EXPECT_EQ(pane.support().formats.size(), 5U);
  shim().intercept = [](std::string_view call) {
    return call == "vkCreateSwapchainKHR" ? std::optional(VK_ERROR_OUT_OF_HOST_MEMORY)
                                          : std::nullopt;
  };
  const auto expect = [&](ColorSpace space, VkFormat format, VkColorSpaceKHR native) {
    must(pane.configure({.color_space = space}));
    EXPECT_ERROR(pane.acquire(), out_of_memory, "vkCreateSwapchainKHR");
    EXPECT_EQ(shim().swapchain.imageFormat, format);
    EXPECT_EQ(shim().swapchain.imageColorSpace, native);
  };
  expect(ColorSpace::display_p3, VK_FORMAT_B8G8R8A8_SRGB, VK_COLOR_SPACE_DISPLAY_P3_NONLINEAR_EXT);
  expect(ColorSpace::extended_srgb, VK_FORMAT_R16G16B16A16_SFLOAT,
         VK_COLOR_SPACE_EXTENDED_SRGB_NONLINEAR_EXT);
  expect(ColorSpace::extended_linear_srgb, VK_FORMAT_R16G16B16A16_SFLOAT,
         VK_COLOR_SPACE_EXTENDED_SRGB_LINEAR_EXT);
  expect(ColorSpace::hdr10, VK_FORMAT_A2B10G10R10_UNORM_PACK32, VK_COLOR_SPACE_HDR10_ST2084_EXT);
}

TEST_F(HeadlessSurface, OnlySrgbIsOfferedWithoutTheExtensionForTheOthers) {
  invent_colour_spaces();
  shim().hidden = {VK_EXT_SWAPCHAIN_COLOR_SPACE_EXTENSION_NAME};
  EXPECT_ERROR(surface().configure({.color_space = ColorSpace::hdr10}), unsupported, "hdr10");
}

}  // namespace
}  // namespace halyard::test
