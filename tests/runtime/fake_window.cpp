#include "runtime/fake_window.hpp"

#include <gtest/gtest.h>

#include <utility>

#include "halyard/backend_array.hpp"
#include "halyard/backend_failure.hpp"

namespace halyard::test {
namespace {

FakeWindow* fake_window = nullptr;

}  // namespace

struct FakeWindowCalls {
  using Swapchain = FakeWindow::Swapchain;

  static HalyardStatus status(std::string_view call, HalyardError* error) {
    if (fake_window->failing != call) return HALYARD_OK;
    fake_window->failing = {};
    return abi::report(fake_window->failure, "the window was told to fail", error);
  }

  static std::uint32_t next_fit(std::deque<std::uint32_t>& fits, Swapchain& swapchain) {
    if (fits.empty()) return HALYARD_FIT_GOOD;
    const std::uint32_t fit = fits.front();
    fits.pop_front();
    swapchain.spent = fit == HALYARD_FIT_OUT_OF_DATE;
    return fit;
  }

  static HalyardStatus create_surface(HalyardDevice*, const HalyardSurfaceDesc* desc,
                                      HalyardSurface** surface, HalyardError* error) {
    if (const auto failed = status("create_surface", error)) return failed;
    FakeWindow& window = *fake_window;
    window.system = desc->system;
    window.display = desc->display;
    window.handle = desc->window;
    window.format_values_.clear();
    window.vsync_values_.clear();
    for (const Format each : window.formats)
      window.format_values_.push_back(std::to_underlying(each));
    for (const Vsync each : window.vsyncs) window.vsync_values_.push_back(std::to_underlying(each));
    ++window.surfaces;
    *surface = reinterpret_cast<HalyardSurface*>(&window);
    return HALYARD_OK;
  }

  static HalyardStatus query_surface(HalyardDevice*, HalyardSurface*, HalyardSurfaceInfo* info,
                                     HalyardError* error) {
    if (const auto failed = status("query_surface", error)) return failed;
    ++fake_window->queries;
    *info = {.struct_size = info->struct_size,
             .formats = abi::array_of(fake_window->format_values_),
             .vsyncs = abi::array_of(fake_window->vsync_values_),
             .size = {fake_window->size.width, fake_window->size.height},
             .min_size = {2, 2},
             .max_size = {1000, 1000},
             .min_textures = 2,
             .max_textures = fake_window->max_textures,
             .other_formats = abi::array_of(fake_window->other_formats),
             .usage = fake_window->usage,
             .alpha_modes = fake_window->alpha_modes};
    return HALYARD_OK;
  }

  static HalyardStatus create_swapchain(HalyardDevice*, const HalyardSwapchainDesc* desc,
                                        HalyardSwapchainInfo* info, HalyardError* error) {
    if (auto* old = reinterpret_cast<Swapchain*>(desc->old)) {
      EXPECT_FALSE(old->destroyed || old->acquired);
      old->spent = true;
    }
    for (const Swapchain& other : fake_window->swapchains) {
      EXPECT_TRUE(other.spent || other.destroyed) << "a window has two swapchains";
    }
    if (const auto failed = status("create_swapchain", error)) return failed;
    Swapchain& made =
        fake_window->swapchains.emplace_back(Extent{desc->size[0], desc->size[1]},
                                             static_cast<Vsync>(desc->vsync), desc->old != nullptr);
    made.config = {static_cast<Format>(desc->format), static_cast<ColorSpace>(desc->color_space),
                   static_cast<TextureUsage>(desc->usage),
                   static_cast<AlphaMode>(desc->alpha_mode)};
    made.textures.resize(desc->textures);
    for (HalyardTexture*& texture : made.textures)
      texture = reinterpret_cast<HalyardTexture*>(&texture);
    info->swapchain = reinterpret_cast<HalyardSwapchain*>(&made);
    info->textures = abi::array_of(made.textures);
    return HALYARD_OK;
  }

  static HalyardStatus acquire(HalyardDevice*, HalyardSwapchain* handle, std::uint64_t,
                               std::uint32_t* texture, std::uint32_t* fit, HalyardError* error) {
    auto& swapchain = *reinterpret_cast<Swapchain*>(handle);
    EXPECT_FALSE(swapchain.acquired || swapchain.spent || swapchain.destroyed);
    if (const auto failed = status("acquire", error)) return failed;
    *fit = next_fit(fake_window->acquire_fits, swapchain);
    *texture = swapchain.presents % static_cast<std::uint32_t>(swapchain.textures.size());
    swapchain.acquired = !swapchain.spent;
    return HALYARD_OK;
  }

  static HalyardStatus present(HalyardDevice*, HalyardSwapchain* handle, std::uint32_t* fit,
                               HalyardError* error) {
    auto& swapchain = *reinterpret_cast<Swapchain*>(handle);
    EXPECT_TRUE(std::exchange(swapchain.acquired, false));
    if (const auto failed = status("present", error)) {
      swapchain.spent = true;
      return failed;
    }
    *fit = next_fit(fake_window->present_fits, swapchain);
    ++swapchain.presents;
    return HALYARD_OK;
  }

  static void destroy(HalyardDevice* device, std::uint32_t type, void* object) {
    if (type == HALYARD_OBJECT_SWAPCHAIN) {
      EXPECT_GT(fake_window->surfaces, 0) << "a surface went before its swapchain";
      EXPECT_FALSE(std::exchange(static_cast<Swapchain*>(object)->destroyed, true));
    } else if (type == HALYARD_OBJECT_SURFACE) {
      --fake_window->surfaces;
    } else {
      FakeBackend::table().destroy(device, type, object);
    }
  }
};

FakeWindow::FakeWindow(FakeBackend& backend) {
  fake_window = this;
  for (const Format format : {Format::bgra8unorm, Format::bgra8unorm_srgb, Format::rgba16float}) {
    const std::uint32_t storage = format != Format::bgra8unorm_srgb ? HALYARD_FORMAT_STORAGE : 0;
    support_.push_back(
        {std::to_underlying(format), HALYARD_FORMAT_TARGET | HALYARD_FORMAT_SAMPLED | storage, 1});
  }
  backend.graphics.formats = abi::array_of(support_);
  backend.capabilities.insert(backend.capabilities.end(), {"graphics", "present"});
}

FakeWindow::~FakeWindow() {
  EXPECT_EQ(surfaces, 0);
  for (const Swapchain& swapchain : swapchains) EXPECT_TRUE(swapchain.destroyed);
  fake_window = nullptr;
}

const HalyardBackend& FakeWindow::table() {
  using Calls = FakeWindowCalls;
  static const HalyardGraphics kGraphics = [] {
    HalyardGraphics table = *FakeBackend::table().graphics;
    table.create_surface = Calls::create_surface;
    table.query_surface = Calls::query_surface;
    table.create_swapchain = Calls::create_swapchain;
    table.acquire = Calls::acquire;
    table.present = Calls::present;
    return table;
  }();
  static const HalyardBackend kTable = [] {
    HalyardBackend table = FakeBackend::table();
    table.destroy = Calls::destroy;
    table.graphics = &kGraphics;
    return table;
  }();
  return kTable;
}

}  // namespace halyard::test
