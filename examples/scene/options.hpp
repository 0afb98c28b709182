#pragma once

#include <cstdint>
#include <halyard/texture.hpp>
#include <span>
#include <string>
#include <vector>

namespace scene {

inline constexpr const char* kUsage = R"(usage: halyard-scene [OPTIONS]

  --device NAME   a backend, such as vulkan or gles, or BACKEND:INDEX
  --disable NAME  go without a capability, or all of dynamic-state; it may be repeated
  --size WxH      in pixels; 1280x720 unless given
  --fullscreen    fill the first monitor
  --frames N      stop after N frames; with --headless, 2 unless given
  --headless      open no window, and advance time by 1/60 s a frame
  --out FILE.png  write the last frame; it needs --headless, where it is scene.png, or --frames
  --paused        start with time stopped
  --no-ui         leave the panel out
  --validate      turn on the backend's checks, and fail if they find an error
)";

struct Options {
  std::string device;
  std::vector<std::string> disable;
  halyard::Extent size{1280, 720};
  std::uint32_t frames = 0;  ///< Zero goes on until the window is closed.
  bool fullscreen = false;
  bool headless = false;
  std::string out;
  bool paused = false;
  bool ui = true;
  bool validate = false;
  bool help = false;
};

/// Throws std::invalid_argument.
Options parse_options(std::span<char* const> arguments);

}  // namespace scene
