#pragma once

#include <cstdint>
#include <deque>
#include <list>
#include <string>
#include <string_view>
#include <vector>

#include "halyard/backend_graphics.h"
#include "halyard/surface.hpp"
#include "runtime/fake_backend.hpp"

namespace halyard::test {

/// Adds presentation to the fake backend, with a window that does as the test says. Its textures
/// cannot be drawn to. Whatever breaks a promise of backend_graphics.h fails the test.
class FakeWindow {
 public:
  struct Swapchain {
    Extent size;
    Vsync vsync{};
    bool replaced_another = false;
    SurfaceConfig config{};
    std::vector<HalyardTexture*> textures{};
    std::uint32_t presents = 0;
    bool acquired = false;
    bool spent = false;  ///< Out of date, or replaced.
    bool destroyed = false;
  };

  /// Takes effect when a device is next opened, from `table()`.
  explicit FakeWindow(FakeBackend& backend);
  /// Expects everything to have been destroyed.
  ~FakeWindow();

  static const HalyardBackend& table();

  std::vector<Format> formats{Format::bgra8unorm, Format::bgra8unorm_srgb};
  std::vector<Vsync> vsyncs{Vsync::on, Vsync::mailbox, Vsync::off};
  // These three are as in HalyardSurfaceInfo, and start as an older plugin leaves them.
  std::vector<HalyardSurfaceFormat> other_formats;
  std::uint32_t usage = 0;
  std::uint32_t alpha_modes = 0;
  Extent size{64, 48};  ///< As in HalyardSurfaceInfo.
  std::uint32_t max_textures = 8;
  // The HALYARD_FIT_* that the next calls report. After them, a swapchain's fit is good.
  std::deque<std::uint32_t> acquire_fits;
  std::deque<std::uint32_t> present_fits;
  /// The next call of this name fails.
  std::string_view failing;
  HalyardStatus failure = HALYARD_OUT_OF_MEMORY;

  // What has been asked of it.
  std::string system;
  const void* display = nullptr;
  std::uint64_t handle = 0;
  int surfaces = 0;
  int queries = 0;
  std::list<Swapchain> swapchains;  ///< All that there have been.

 private:
  friend struct FakeWindowCalls;

  std::vector<HalyardFormatSupport> support_;
  std::vector<std::uint32_t> format_values_;
  std::vector<std::uint32_t> vsync_values_;
};

}  // namespace halyard::test
