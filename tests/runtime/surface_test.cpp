// What a Surface makes of all that a window can do. tests/window presents to real ones.
#include <chrono>

#include "runtime/fake_window.hpp"
#include "runtime/on_fake.hpp"

namespace halyard::test {
namespace {

class Surfaces : public OnFake {
 protected:
  void SetUp() override { open_with({}); }

  void open_with(DeviceDesc desc) {
    close();
    desc.name = "fake";
    desc.backends.extra = {&FakeWindow::table()};
    device_ = must(open_device(desc));
  }
  Result<Surface> create(SurfaceDesc desc = {}) {
    desc.label = "pane";
    desc.window = XlibWindow{this, 7};
    return device_.create_surface(desc);
  }
  /// Returns the frame's size.
  static Extent show(const Surface& surface) {
    const Texture target = must(surface.acquire());
    must(surface.present());
    return target.shape().size;
  }
  const FakeWindow::Swapchain& newest() const { return window_.swapchains.back(); }

  FakeWindow window_{fake_};
};

TEST_F(Surfaces, EachWindowSystemsHandlesReachTheBackend) {
  int display = 0;
  int object = 0;
  const auto address = reinterpret_cast<std::uintptr_t>(&object);
  const auto expect = [&](NativeWindow window, const char* system, void* first,
                          std::uint64_t second) {
    EXPECT_OK(device_.create_surface({.window = window}));
    EXPECT_EQ(window_.system, system);
    EXPECT_EQ(window_.display, first) << system;
    EXPECT_EQ(window_.handle, second) << system;
  };
  expect(XlibWindow{&display, 1ULL << 40}, "xlib", &display, 1ULL << 40);
  expect(XcbWindow{&display, 9}, "xcb", &display, 9);
  expect(WaylandWindow{&display, &object}, "wayland", &display, address);
  expect(Win32Window{&display, &object}, "win32", &display, address);
  expect(MetalLayer{&object}, "metal", nullptr, address);
}

TEST_F(Surfaces, MistakesAreNamed) {
  EXPECT_ERROR(device_.create_surface({.label = "pane"}), invalid_argument, "pane", "no window");
  EXPECT_ERROR(device_.create_surface({.window = XcbWindow{nullptr, 1}}), invalid_argument, "xcb",
               "null");
  EXPECT_ERROR(device_.create_surface({.window = WaylandWindow{this}}), invalid_argument, "null");
  EXPECT_ERROR(create({.frames_in_flight = 0}), invalid_argument, "frames_in_flight", 0);
  EXPECT_ERROR(create({.frames_in_flight = 5}), invalid_argument, 4, 5);
  EXPECT_ERROR(create({.format = Format::r8unorm}), unsupported, "r8unorm", "bgra8unorm-srgb");
  EXPECT_ERROR(must(create()).present(), invalid_argument, "pane", "no acquired texture");
  EXPECT_ERROR(must(must(create()).acquire()).destroy(), invalid_argument, "pane", "Surface");
  EXPECT_ERROR(Surface().acquire(), invalid_argument, "Surface");
  open_with({.disable = {"present"}});
  EXPECT_ERROR(create(), unsupported, "pane", "present");
}

TEST_F(Surfaces, ABackendThatOffersNothingMoreHasOpaqueSrgbTargets) {
  const Surface surface = must(create());
  const SurfaceConfig plain{Format::bgra8unorm_srgb, ColorSpace::srgb, TextureUsage::target,
                            AlphaMode::opaque};
  EXPECT_EQ(surface.config(), plain);
  EXPECT_ERROR(create({.color_space = ColorSpace::hdr10}), unsupported, "pane", "hdr10");
  EXPECT_ERROR(create({.usage = TextureUsage::sampled}), unsupported, "sampled");
  EXPECT_ERROR(create({.alpha = AlphaMode::premultiplied}), unsupported, "premultiplied", "opaque");
  EXPECT_ERROR(surface.configure({.color_space = ColorSpace{9}}), invalid_argument, "pane", 9);
  EXPECT_ERROR(surface.configure({.usage = TextureUsage{64}}), invalid_argument, "usage", 64);
  EXPECT_ERROR(surface.configure({.alpha = AlphaMode{9}}), invalid_argument, "alpha", 9);
  EXPECT_ERROR(Surface().configure({}), invalid_argument, "Surface");
  show(surface);
  EXPECT_EQ(newest().config, plain);
}

TEST_F(Surfaces, SupportIsWhatTheWindowAndTheDeviceHaveInCommon) {
  using enum TextureUsage;
  const auto number = [](auto value) -> std::uint32_t { return std::to_underlying(value); };
  window_.other_formats = {{number(Format::rgb10a2unorm), number(ColorSpace::hdr10)},
                           {number(Format::rgba16float), number(ColorSpace::extended_linear_srgb)}};
  window_.usage = HALYARD_FORMAT_STORAGE;
  window_.alpha_modes = 1U << number(AlphaMode::premultiplied) | 1U << number(AlphaMode::inherit);
  const Surface surface = must(create());
  EXPECT_EQ(surface.support().formats,
            (std::vector<SurfaceSupport::Choice>{
                {Format::bgra8unorm, ColorSpace::srgb, target | storage},
                {Format::bgra8unorm_srgb, ColorSpace::srgb, target},
                {Format::rgba16float, ColorSpace::extended_linear_srgb, target | storage}}));
  EXPECT_EQ(surface.support().alpha_modes,
            (std::vector{AlphaMode::premultiplied, AlphaMode::inherit}));
  EXPECT_EQ(surface.support().vsyncs, window_.vsyncs);
  EXPECT_EQ(surface.formats().size(), 2U);
  EXPECT_EQ(surface.config().alpha, AlphaMode::premultiplied);

  EXPECT_EQ(must(create({.usage = storage})).format(), Format::bgra8unorm);
  EXPECT_ERROR(create({.format = Format::bgra8unorm_srgb, .usage = storage}), unsupported,
               "storage", "bgra8unorm-srgb");
  EXPECT_ERROR(create({.format = Format::rgba16float}), unsupported, "srgb", "rgba16float");
}

TEST_F(Surfaces, ANewConfigurationStartsWithTheNextFrame) {
  const SurfaceConfig hdr{Format::rgba16float, ColorSpace::extended_linear_srgb,
                          TextureUsage::target | TextureUsage::sampled, AlphaMode::opaque};
  window_.other_formats = {{std::to_underlying(hdr.format), std::to_underlying(hdr.color_space)}};
  window_.usage = HALYARD_FORMAT_SAMPLED;
  const Surface surface = must(create());
  const Texture before = must(surface.acquire());
  must(surface.configure({.color_space = hdr.color_space, .usage = TextureUsage::sampled}));
  EXPECT_EQ(surface.config(), hdr);
  EXPECT_TRUE(must(surface.acquire()) == before);
  must(surface.present());

  const Texture after = must(surface.acquire());
  EXPECT_EQ(newest().config, hdr);
  EXPECT_EQ(after.shape().format, hdr.format);
  EXPECT_EQ(after.usage(), hdr.usage);
  must(surface.present());
  must(surface.configure(hdr));
  show(surface);
  EXPECT_EQ(window_.swapchains.size(), 2U);
}

TEST_F(Surfaces, TheFormatIsSrgbIfItCanBeAndAlwaysOneToDrawTo) {
  EXPECT_EQ(must(create()).format(), Format::bgra8unorm_srgb);
  EXPECT_EQ(must(must(create({.format = Format::bgra8unorm})).acquire()).shape().format,
            Format::bgra8unorm);
  window_.formats = {Format::rgba8unorm_srgb, Format::rgba16float};
  EXPECT_TRUE(std::ranges::equal(must(create()).formats(), std::array{Format::rgba16float}));
  EXPECT_EQ(must(create()).format(), Format::rgba16float);
  window_.formats = {Format::rgba8unorm_srgb};
  EXPECT_ERROR(create(), unsupported, "no format");
}

TEST_F(Surfaces, AVsyncThatTheWindowLacksBecomesOneThatWaitsMore) {
  window_.vsyncs = {Vsync::mailbox, Vsync::on};
  EXPECT_EQ(must(create({.vsync = Vsync::off})).vsync(), Vsync::mailbox);
  window_.vsyncs = {Vsync::on, Vsync::off};
  const Surface pane = must(create({.vsync = Vsync::off}));
  show(pane);
  EXPECT_EQ(newest().vsync, Vsync::off);
  pane.set_vsync(Vsync::mailbox);
  show(pane);
  EXPECT_EQ(newest().vsync, Vsync::on);
  EXPECT_EQ(pane.vsync(), Vsync::on);
}

TEST_F(Surfaces, ThereAreEnoughTexturesForTheFramesInFlight) {
  const auto textures = [&](Vsync vsync, std::uint32_t frames) {
    show(must(create({.vsync = vsync, .frames_in_flight = frames})));
    return newest().textures.size();
  };
  EXPECT_EQ(textures(Vsync::on, 1), 2U);
  EXPECT_EQ(textures(Vsync::on, 3), 4U);
  EXPECT_EQ(textures(Vsync::mailbox, 2), 4U);
  window_.max_textures = 3;
  EXPECT_EQ(textures(Vsync::mailbox, 4), 3U);
}

TEST_F(Surfaces, AcquiringWaitsForTheOldestFrameInFlightAlone) {
  const Buffer word = zeroed("word", 4);
  for (std::uint32_t frames = 1; frames <= 4; ++frames) {
    settle();
    const Surface pane = must(create({.frames_in_flight = frames}));
    for (std::uint32_t frame = 0; frame < 10; ++frame) {
      if (frame >= frames) {
        EXPECT_ERROR(pane.acquire(std::chrono::nanoseconds(0)), timeout, "pane");
      }
      must(pane.acquire());
      EXPECT_EQ(fake_.pending(Queue::main), std::min(frame, frames - 1));
      fill(word, frame);
      must(pane.present());
    }
  }
}

TEST_F(Surfaces, SteadyFramesAskNothingOfTheWindow) {
  const Surface pane = must(create({.size = {64, 48}}));
  const Texture first = must(pane.acquire());
  EXPECT_EQ(must(pane.acquire()), first);
  must(pane.present());
  EXPECT_NE(must(pane.acquire()), first);
  window_.queries = 0;
  for (int frame = 0; frame < 10; ++frame) {
    pane.resize({64, 48});
    pane.set_vsync(Vsync::on);
    show(pane);
  }
  EXPECT_EQ(window_.queries, 0);
  EXPECT_EQ(window_.swapchains.size(), 1U);
}

TEST_F(Surfaces, TheWindowsOwnSizeCountsIfItHasOne) {
  const Surface pane = must(create({.size = {10, 20}}));
  EXPECT_EQ(show(pane), (Extent{64, 48}));
  window_.size = {HALYARD_NO_INDEX, HALYARD_NO_INDEX};
  pane.resize({30, 40});
  EXPECT_EQ(show(pane), (Extent{30, 40}));
  EXPECT_TRUE(newest().replaced_another);
  pane.resize({1, 5000});
  EXPECT_EQ(show(pane), (Extent{2, 1000}));
}

TEST_F(Surfaces, AMinimisedWindowGivesNoTextureUntilItIsBack) {
  const Surface pane = must(create());
  show(pane);
  pane.resize({0, 48});
  EXPECT_FALSE(must(pane.acquire()));
  pane.resize({64, 48});
  window_.present_fits = {HALYARD_FIT_OUT_OF_DATE};
  show(pane);
  EXPECT_EQ(window_.swapchains.size(), 1U);

  window_.size = {0, 0};
  EXPECT_FALSE(must(pane.acquire()));
  EXPECT_FALSE(must(pane.acquire()));
  window_.size = {8, 8};
  EXPECT_EQ(show(pane), (Extent{8, 8}));
}

TEST_F(Surfaces, WhatIsOutOfDateIsReplacedWithoutAnError) {
  const Surface pane = must(create());
  show(pane);
  window_.size = {9, 9};
  window_.acquire_fits = {HALYARD_FIT_OUT_OF_DATE, HALYARD_FIT_OUT_OF_DATE};
  EXPECT_EQ(show(pane), (Extent{9, 9}));
  EXPECT_EQ(window_.swapchains.size(), 3U);

  window_.acquire_fits.assign(100, HALYARD_FIT_OUT_OF_DATE);
  EXPECT_FALSE(must(pane.acquire()));
  window_.acquire_fits.clear();
  EXPECT_TRUE(must(pane.acquire()));
}

TEST_F(Surfaces, APoorFitThatStaysIsNotRemadeForEachFrame) {
  const Surface pane = must(create());
  window_.present_fits.assign(100, HALYARD_FIT_POOR);
  for (int frame = 0; frame < 10; ++frame) show(pane);
  EXPECT_EQ(window_.swapchains.size(), 2U);
  window_.size = {9, 9};
  EXPECT_EQ(show(pane), (Extent{9, 9}));
}

TEST_F(Surfaces, AnOldSwapchainLastsUntilItsWorkAndItsTexturesAreGone) {
  const Buffer word = zeroed("word", 4);
  const Surface pane = must(create());
  Texture kept = must(pane.acquire());
  must(pane.present());
  pane.set_vsync(Vsync::off);
  show(pane);
  settle();
  fill(word, 1);
  kept = {};
  EXPECT_FALSE(window_.swapchains.front().destroyed);
  settle();
  EXPECT_TRUE(window_.swapchains.front().destroyed);
}

TEST_F(Surfaces, DroppingItLetsGoOfTheWindowAtOnce) {
  const Buffer word = zeroed("word", 4);
  Surface pane = must(create());
  must(pane.acquire());
  fill(word, 1);
  pane = {};
  EXPECT_EQ(fake_.pending(Queue::main), 0U);
  EXPECT_EQ(window_.surfaces, 0);
}

TEST_F(Surfaces, ItsTextureOutlivesItAndTheDevicesHandle) {
  const Texture kept = must(must(create()).acquire());
  close();
  EXPECT_FALSE(newest().destroyed);
  EXPECT_EQ(kept.label(), "pane");
}

TEST_F(Surfaces, EachCallCanFailAndTheNextFrameIsShown) {
  for (const char* call : {"create_surface", "query_surface"}) {
    window_.failing = call;
    EXPECT_ERROR(create(), out_of_memory, "pane", "told to fail");
  }
  const Surface pane = must(create());
  for (const char* call : {"query_surface", "create_swapchain", "acquire", "present"}) {
    show(pane);
    pane.resize(window_.size = {window_.size.width + 1, 5});
    window_.failing = call;
    const auto target = pane.acquire();
    const Result<> frame = target ? pane.present() : std::unexpected(target.error());
    EXPECT_ERROR(frame, out_of_memory, "pane", "told to fail") << call;
    EXPECT_EQ(show(pane), window_.size) << call;
  }
}

TEST_F(Surfaces, ADeviceLostWhilePresentingStaysLost) {
  const Surface pane = must(create());
  must(pane.acquire());
  window_.failing = "present";
  window_.failure = HALYARD_DEVICE_LOST;
  EXPECT_ERROR(pane.present(), device_lost, "pane");
  EXPECT_ERROR(pane.acquire(), device_lost, "lost");
  EXPECT_ERROR(device_.create_buffer({.size = 4}), device_lost, "lost");
}

}  // namespace
}  // namespace halyard::test
