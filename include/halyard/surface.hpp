#pragma once

#include <chrono>
#include <cstdint>
#include <span>
#include <string_view>
#include <variant>

#include "halyard/fence.hpp"
#include "halyard/handle.hpp"
#include "halyard/texture.hpp"

/// Presenting to a window through a swapchain.
namespace halyard {

namespace detail {
struct SurfaceState;
}

/// An X11 window, through Xlib.
struct XlibWindow {
  void* display = nullptr;  ///< Display*
  std::uint64_t window = 0;
};
/// An X11 window, through XCB.
struct XcbWindow {
  void* connection = nullptr;  ///< xcb_connection_t*
  std::uint32_t window = 0;
};
/// A Wayland surface.
struct WaylandWindow {
  void* display = nullptr;  ///< wl_display*
  void* surface = nullptr;  ///< wl_surface*
};
/// A Win32 window.
struct Win32Window {
  void* instance = nullptr;  ///< HINSTANCE
  void* window = nullptr;    ///< HWND
};
/// A Core Animation layer.
struct MetalLayer {
  void* layer = nullptr;  ///< CAMetalLayer*
};
/// An Android window.
struct AndroidWindow {
  void* window = nullptr;  ///< ANativeWindow*
};

/// A window system's handles. They must outlive the Surface and its textures.
using NativeWindow = std::variant<std::monostate, XlibWindow, XcbWindow, WaylandWindow, Win32Window,
                                  MetalLayer, AndroidWindow>;

/// The present mode. If the window lacks a mode, `off` falls back to `mailbox`, and that to `on`.
enum class Vsync : std::uint8_t {
  on,       ///< Shows every frame, one per refresh. Acquiring waits for the display.
  mailbox,  ///< Shows the newest frame at each refresh. Acquiring does not wait for the display.
  off,      ///< Shows each frame immediately, which may tear.
};

/// Options for Device::create_surface.
struct SurfaceDesc {
  std::string_view label{};
  NativeWindow window{};
  /// In pixels. Used where the window takes its size from the swapchain, as on Wayland.
  Extent size{};
  /// Format::none selects an 8-bit sRGB format if the window supports one.
  Format format = Format::none;
  Vsync vsync = Vsync::on;
  /// Acquiring waits until the device has fewer than this many unfinished frames.
  std::uint32_t frames_in_flight = 2;
};

/// A window and its swapchain. Needs capability::present. Only one thread may use it at a time.
class HALYARD_API Surface : public detail::Handle<detail::SurfaceState> {
 public:
  Format format() const;                    ///< The format of the swapchain's textures.
  std::span<const Format> formats() const;  ///< Every format that the window supports.
  Vsync vsync() const;                      ///< The present mode in effect.

  /// Sets the window's size for the next `acquire`. A zero width or height means minimised.
  void resize(Extent size) const;
  void set_vsync(Vsync vsync) const;  ///< Sets the present mode for the next `acquire`.

  /// Returns the next frame's texture: a render target with undefined contents, for a one-shot
  /// graph or a Program's slot. The handle is empty while the window is minimised; skip that frame.
  ///
  /// An out-of-date swapchain is recreated here, so the size may differ from the previous frame's.
  /// Calling again before `present` returns the same texture.
  Result<Texture> acquire(std::chrono::nanoseconds timeout = kForever) const;
  /// Presents the acquired texture after all submitted work. Using the texture is then an error
  /// until it is acquired again. If the swapchain is out of date, the frame is dropped without an
  /// error.
  Result<> present() const;
};

}  // namespace halyard
