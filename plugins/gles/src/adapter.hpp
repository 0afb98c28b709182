#pragma once

#include <string>
#include <vector>

#include "egl.hpp"
#include "halyard/backend_graphics.h"
#include "halyard/backend_profiling.h"

namespace halyard::gles {

/// The most push constants, which are uniform vectors of the program.
inline constexpr std::uint32_t kMaxPushSize = 256;

/// What one of EGL's displays can do. `info` points into it.
struct Adapter {
  /// Makes a context on the calling thread to ask, and fails if that is not good enough.
  Adapter(const Egl& egl, EGLDisplay its_display);
  Adapter(const Adapter&) = delete;
  Adapter& operator=(const Adapter&) = delete;
  ~Adapter() = default;

  EGLDisplay display;
  std::string name;
  std::string vendor;
  std::string driver;
  std::vector<const char*> capabilities;
  std::vector<HalyardFormatSupport> formats;
  HalyardGraphicsInfo graphics{};
  HalyardProfilingInfo profiling{};
  HalyardDeviceInfo info{};
};

}  // namespace halyard::gles
