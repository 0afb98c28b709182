// Presenting to a real window, under validation. What is shown is read back from the X server.
#include <xcb/xcb.h>

#include <array>
#include <chrono>
#include <cstdlib>
#include <memory>
#include <thread>

#include "support/device_test.hpp"

namespace halyard::test {
namespace {

constexpr Extent kSize{61, 47};

template <class Reply>
auto owned_reply(Reply* reply) {
  return std::unique_ptr<Reply, void (*)(void*)>(reply, std::free);
}

Color color_of(std::uint32_t rgb) {
  return {(rgb >> 16) / 255.0, ((rgb >> 8) & 255) / 255.0, (rgb & 255) / 255.0, 1};
}

void clear(Graph& graph, const TextureView& target, std::uint32_t rgb) {
  graph.begin_pass({.color = {{.view = target, .clear = color_of(rgb)}}});
  graph.end_pass();
}

class OnX11 : public DeviceTest {
 protected:
  void SetUp() override {
    connection_ = xcb_connect(nullptr, nullptr);
    ASSERT_EQ(xcb_connection_has_error(connection_), 0) << "DISPLAY names no X server";
    const xcb_screen_t& screen = *xcb_setup_roots_iterator(xcb_get_setup(connection_)).data;
    window_ = xcb_generate_id(connection_);
    xcb_create_window(connection_, XCB_COPY_FROM_PARENT, window_, screen.root, 0, 0, kSize.width,
                      kSize.height, 0, XCB_WINDOW_CLASS_INPUT_OUTPUT, screen.root_visual, 0,
                      nullptr);
    finish(xcb_map_window_checked(connection_, window_));
    device_ = must(open_device(validated({.name = "vulkan"})));
  }
  void TearDown() override {
    DeviceTest::TearDown();
    xcb_disconnect(connection_);
  }

  void finish(xcb_void_cookie_t request) const {
    EXPECT_FALSE(owned_reply(xcb_request_check(connection_, request)));
  }
  void resize_window(Extent size) const {
    const std::array values{size.width, size.height};
    finish(xcb_configure_window_checked(
        connection_, window_, XCB_CONFIG_WINDOW_WIDTH | XCB_CONFIG_WINDOW_HEIGHT, values.data()));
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

  Words on_screen(Extent size) const {
    const auto image = owned_reply(
        xcb_get_image_reply(connection_,
                            xcb_get_image(connection_, XCB_IMAGE_FORMAT_Z_PIXMAP, window_, 0, 0,
                                          static_cast<std::uint16_t>(size.width),
                                          static_cast<std::uint16_t>(size.height), 0xFFFFFF),
                            nullptr));
    if (!image) return {};
    const auto* pixels = reinterpret_cast<const std::uint32_t*>(xcb_get_image_data(image.get()));
    return {pixels, pixels + (std::size_t{size.width} * size.height)};
  }
  /// A frame reaches the screen some time after it is presented.
  void expect_shown(const Words& pixels, Extent size = kSize) const {
    for (int tries = 0; tries < 6000 && on_screen(size) != pixels; ++tries) {
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
    EXPECT_SAME(on_screen(size), pixels);
  }
  void expect_filled(std::uint32_t rgb, Extent size = kSize) const {
    expect_shown(Words(std::size_t{size.width} * size.height, rgb), size);
  }

  xcb_connection_t* connection_ = nullptr;
  xcb_window_t window_ = 0;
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
