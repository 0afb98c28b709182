#pragma once

#include <chrono>
#include <cstdint>
#include <span>
#include <string_view>
#include <variant>

#include "halyard/fence.hpp"
#include "halyard/handle.hpp"
#include "halyard/texture.hpp"

namespace halyard {

namespace detail {
struct SurfaceState;
}

// A window system's own handles, which must outlive the Surface and its textures.
struct XlibWindow {
  void* display = nullptr;  ///< Display*
  std::uint64_t window = 0;
};
struct XcbWindow {
  void* connection = nullptr;  ///< xcb_connection_t*
  std::uint32_t window = 0;
};
struct WaylandWindow {
  void* display = nullptr;  ///< wl_display*
  void* surface = nullptr;  ///< wl_surface*
};
struct Win32Window {
  void* instance = nullptr;  ///< HINSTANCE
  void* window = nullptr;    ///< HWND
};
struct MetalLayer {
  void* layer = nullptr;  ///< CAMetalLayer*
};
/// An Android window.
struct AndroidWindow {
  void* window = nullptr;  ///< ANativeWindow*
};

using NativeWindow = std::variant<std::monostate, XlibWindow, XcbWindow, WaylandWindow, Win32Window,
                                  MetalLayer, AndroidWindow>;

/// When a presented frame is shown. One that the window lacks becomes the next above it here.
enum class Vsync : std::uint8_t {
  on,       ///< Each in turn, at a refresh. Acquiring waits for the display.
  mailbox,  ///< The newest at each refresh. Acquiring does not wait for it.
  off,      ///< At once, which may tear.
};

struct SurfaceDesc {
  std::string_view label{};
  NativeWindow window{};
  /// In pixels. It counts where the window takes its size from what is presented, as on Wayland.
  Extent size{};
  /// Format::none takes an 8-bit sRGB format if the window has one.
  Format format = Format::none;
  Vsync vsync = Vsync::on;
  /// Acquiring waits until fewer frames than this are unfinished on the device.
  std::uint32_t frames_in_flight = 2;
};

/// A window to present to. Needs capability::present. One thread uses it at a time.
class HALYARD_API Surface : public detail::Handle<detail::SurfaceState> {
 public:
  Format format() const;
  /// All that the window takes.
  std::span<const Format> formats() const;
  /// The one in effect.
  Vsync vsync() const;

  // These take effect at the next `acquire`.
  /// Tells it the window's new size. A width or height of zero means that it is minimised.
  void resize(Extent size) const;
  void set_vsync(Vsync vsync) const;

  /// The texture for the next frame: a target, with undefined contents, to use in a one-shot graph
  /// or to give to a Program's slot. It is empty while the window is minimised; skip the frame.
  ///
  /// Textures that are out of date are replaced here, so its size may differ from the last one's.
  /// Until `present`, asking again gives the same one.
  Result<Texture> acquire(std::chrono::nanoseconds timeout = kForever) const;
  /// Shows the acquired texture after all that has been submitted. Using it is then an error until
  /// it is acquired again. A frame that the window has outgrown is dropped, and that is no error.
  Result<> present() const;
};

}  // namespace halyard
