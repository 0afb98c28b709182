// Presenting to a real window, under validation. What is shown is read back from the X server.
#include <array>
#include <chrono>
#include <thread>

#include "support/device_test.hpp"
#include "x11_window.hpp"

namespace halyard::test {
namespace {

Color color_of(std::uint32_t rgb) {
  return {(rgb >> 16) / 255.0, ((rgb >> 8) & 255) / 255.0, (rgb & 255) / 255.0, 1};
}

void clear(Graph& graph, const TextureView& target, std::uint32_t rgb) {
  graph.begin_pass({.color = {{.view = target, .clear = color_of(rgb)}}});
  graph.end_pass();
}

class OnX11 : public DeviceTest, protected X11Window {
 protected:
  void SetUp() override {
    ASSERT_NO_FATAL_FAILURE(open_window());
    device_ = must(open_device(validated({.name = "vulkan"})));
  }
  /// Its texels are the X server's pixels, 0xRRGGBB, unless another format is asked for.
  Surface surface(SurfaceDesc desc = {.format = Format::bgra8unorm}) const {
    desc.label = "pane";
    desc.window = XcbWindow{connection_, window_};
    return must(device_.create_surface(desc));
  }

  /// Returns the frame's size.
  Extent show(const Surface& surface, std::uint32_t rgb) const {
    const Texture target = must(surface.acquire());
    Graph graph;
    clear(graph, target, rgb);
    must(device_.submit(graph));
    must(surface.present());
    return target.shape().size;
  }
};

TEST_F(OnX11, EachTexelIsShownInItsPlace) {
  Words pixels(std::size_t{kSize.width} * kSize.height);
  for (std::uint32_t index = 0; index < pixels.size(); ++index) pixels[index] = index * 5851;
  const Surface pane = surface();
  const Texture target = must(pane.acquire());
  EXPECT_EQ(target.shape(), (TextureShape{.format = Format::bgra8unorm, .size = kSize}));
  must(device_.upload(target, bytes_of(pixels)));

  Words read(pixels.size());
  must(device_.read(target, writable_bytes_of(read)));
  EXPECT_SAME(read, pixels);
  must(pane.present());
  expect_shown(pixels);
}

TEST_F(OnX11, TheUsualFormatEncodesSrgb) {
  const Surface pane = surface({});
  EXPECT_EQ(pane.format(), Format::bgra8unorm_srgb);
  show(pane, 0xFF3300);  // 1.055 * 0.2^(1/2.4) - 0.055 is 124/255.
  expect_filled(0xFF7C00);
}

TEST_F(OnX11, EveryVsyncAndNumberOfFramesInFlightShowsTheLastFrame) {
  std::uint32_t rgb = 0;
  for (std::uint32_t frames = 1; frames <= 4; ++frames) {
    const Surface pane = surface({.format = Format::bgra8unorm, .frames_in_flight = frames});
    for (const Vsync vsync : {Vsync::on, Vsync::off, Vsync::mailbox}) {
      pane.set_vsync(vsync);
      for (int frame = 0; frame < 8; ++frame) show(pane, rgb += 0x010203);
      EXPECT_EQ(pane.vsync(), vsync);
      expect_filled(rgb);
    }
  }
}

TEST_F(OnX11, TheFrameAfterAResizeHasTheNewSize) {
  const Surface pane = surface();
  std::uint32_t rgb = 0;
  for (const Extent size : {kSize, Extent{200, 30}, Extent{1, 1}, Extent{33, 150}}) {
    resize_window(size);
    pane.resize(size);
    EXPECT_EQ(show(pane, rgb += 0x302010), size);
    expect_filled(rgb, size);
  }
}

TEST_F(OnX11, AResizeThatItIsNotToldOfIsFollowedToo) {
  constexpr Extent kWider{150, 40};
  const Surface pane = surface();
  show(pane, 0);
  const Texture outgrown = must(pane.acquire());
  resize_window(kWider);
  EXPECT_OK(pane.present());

  for (int frame = 0; frame < 8; ++frame) show(pane, 0);
  EXPECT_EQ(show(pane, 0x123456), kWider);
  expect_filled(0x123456, kWider);
  EXPECT_EQ(outgrown.shape().size, kSize);
}

TEST_F(OnX11, AProgramIsRecordedOnceForEachTexture) {
  const Surface pane = surface();
  const Buffer pixels = zeroed("pixels", std::uint64_t{kSize.width} * 4);
  Graph graph;
  const TextureSlot slot = graph.texture_slot("target", must(pane.acquire()).shape());
  clear(graph, slot, 0x000080);
  graph.copy(pixels, slot, {.size = {kSize.width, 1}});
  const Program program = must(device_.compile(graph));

  Words expected(std::size_t{kSize.width} * kSize.height, 0x000080);
  for (std::uint32_t frame = 1; frame <= 40; ++frame) {
    std::ranges::fill_n(expected.begin(), kSize.width, frame);
    must(device_.upload(pixels, bytes_of(expected).first(pixels.size())));
    must(device_.submit(program, {{slot, must(pane.acquire())}}));
    must(pane.present());
  }
  expect_shown(expected);
  EXPECT_LE(program.counters().recordings, 5U);
}

TEST_F(OnX11, APresentedTextureIsRefused) {
  const Surface pane = surface();
  const Texture target = must(pane.acquire());
  Graph fixed;
  clear(fixed, target, 1);
  Graph open;
  const TextureSlot slot = open.texture_slot("target", target.shape());
  clear(open, slot, 2);
  const Program program = must(device_.compile(open));
  must(device_.submit(program, {{slot, target}}));
  must(pane.present());

  Words texels(std::size_t{kSize.width} * kSize.height);
  EXPECT_ERROR(device_.submit(fixed), invalid_argument, "pane", "presented");
  EXPECT_ERROR(device_.submit(open, {{slot, target}}), invalid_argument, "pane", "presented");
  EXPECT_ERROR(device_.submit(program, {{slot, target}}), invalid_argument, "pane", "presented");
  EXPECT_ERROR(device_.upload(target, bytes_of(texels)), invalid_argument, "pane", "presented");
  EXPECT_ERROR(device_.read(target, writable_bytes_of(texels)), invalid_argument, "presented");
}

TEST_F(OnX11, AFrameCanBeLeftUndrawnOrUnpresented) {
  for (const bool draws : {false, true}) {
    const Surface pane = surface();
    for (int frame = 0; frame < 6; ++frame) {
      must(pane.acquire());
      must(pane.present());
    }
    Graph graph;
    clear(graph, must(pane.acquire()), 0xFFFFFF);
    if (draws) must(device_.submit(graph));
  }
  const Surface pane = surface();
  show(pane, 0x00FF00);
  expect_filled(0x00FF00);
}

TEST_F(OnX11, TheWindowCanGoWhileAProgramThatDrewToItStays) {
  Graph graph;
  const TextureSlot slot = graph.texture_slot("target", {Format::bgra8unorm, kSize});
  clear(graph, slot, 0x0000FF);
  const Program program = must(device_.compile(graph));
  for (int round = 0; round < 2; ++round) {  // A window has one swapchain at a time.
    const Surface pane = surface();
    must(device_.submit(program, {{slot, must(pane.acquire())}}));
    must(pane.present());
    expect_filled(0x0000FF);
  }
  xcb_disconnect(std::exchange(connection_, nullptr));

  const Texture plain = must(device_.create_texture({.format = Format::bgra8unorm, .size = kSize}));
  EXPECT_OK(device_.submit(program, {{slot, plain}}));
}

TEST_F(OnX11, AnotherThreadSubmitsMeanwhile) {
  const Buffer word = zeroed("word", 4);
  const Surface pane = surface();
  {
    const std::jthread other([&] {
      for (std::uint32_t value = 1; value <= 200; ++value) {
        EXPECT_OK(device_.upload(word, bytes_of(value)));
      }
    });
    for (std::uint32_t frame = 1; frame <= 40; ++frame) show(pane, frame);
  }
  expect_filled(40);
  EXPECT_EQ(words_in(word), Words{200});
}

TEST_F(OnX11, ADestroyedWindowIsAnErrorThatTheDeviceSurvives) {
  const Surface pane = surface();
  show(pane, 0xFF0000);
  expect_filled(0xFF0000);
  finish(xcb_destroy_window_checked(connection_, window_));
  pane.resize({80, 80});
  EXPECT_ERROR(pane.acquire(), unavailable, "pane", "the window is gone");
  EXPECT_EQ(words_in(holding("word", Words{7})), Words{7});
}

TEST_F(OnX11, OtherPlatformsWindowsAreRefused) {
  int handle = 0;
  EXPECT_ERROR(device_.create_surface({.window = Win32Window{&handle, &handle}}), unsupported,
               "win32", "xcb");
  EXPECT_ERROR(device_.create_surface({.window = MetalLayer{&handle}}), unsupported, "metal");
}

}  // namespace
}  // namespace halyard::test
