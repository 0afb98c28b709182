#pragma once

#include <chrono>
#include <cstdint>
#include <span>
#include <string_view>
#include <variant>
#include <vector>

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

/// How the display interprets a surface's texels. Shaders have to write values in this space.
enum class ColorSpace : std::uint8_t {
  srgb,
  display_p3,            ///< The P3 primaries, with sRGB's transfer function.
  extended_srgb,         ///< sRGB, continued below 0 and above 1.
  extended_linear_srgb,  ///< The same with no transfer function (scRGB).
  hdr10,                 ///< The BT.2020 primaries, with the PQ transfer function (ST 2084).
};

/// How the window system blends a surface with what is behind its window.
enum class AlphaMode : std::uint8_t {
  automatic,        ///< The first that the window supports of those below.
  opaque,           ///< Alpha is ignored.
  premultiplied,    ///< Colours are already multiplied by alpha.
  unpremultiplied,  ///< The window system multiplies them.
  inherit,          ///< As set through the window system's own API.
};

/// What a surface's textures are, and how they are shown. See Surface::support for the choices.
struct SurfaceConfig {
  /// Format::none selects a format that has the colour space and the usage: an 8-bit sRGB format if
  /// one does, and otherwise the window's preferred one.
  Format format = Format::none;
  ColorSpace color_space = ColorSpace::srgb;
  /// The textures are render targets and support copies, whatever else this adds.
  TextureUsage usage = TextureUsage::target;
  AlphaMode alpha = AlphaMode::automatic;

  bool operator==(const SurfaceConfig&) const = default;
};

/// What a window and a device support together.
struct SurfaceSupport {
  /// A format in one colour space.
  struct Choice {
    Format format{};
    ColorSpace color_space{};
    TextureUsage usage{};  ///< Every usage that such textures can have.

    bool operator==(const Choice&) const = default;
  };

  std::vector<Choice> formats{};  ///< Within a colour space, the preferred format is first.
  std::vector<AlphaMode> alpha_modes{};
  std::vector<Vsync> vsyncs{};
};

/// Options for Device::create_surface. See SurfaceConfig for `format` and the last three.
struct SurfaceDesc {
  std::string_view label{};
  NativeWindow window{};
  /// In pixels. Used where the window takes its size from the swapchain, as on Wayland.
  Extent size{};
  Format format = Format::none;
  Vsync vsync = Vsync::on;
  /// Acquiring waits until the device has fewer than this many unfinished frames.
  std::uint32_t frames_in_flight = 2;
  ColorSpace color_space = ColorSpace::srgb;
  TextureUsage usage = TextureUsage::target;
  AlphaMode alpha = AlphaMode::automatic;
};

/// A window and its swapchain. Needs capability::present. Only one thread may use it at a time.
class HALYARD_API Surface : public detail::Handle<detail::SurfaceState> {
 public:
  Format format() const;                    ///< The format of the swapchain's textures.
  std::span<const Format> formats() const;  ///< Every format that has ColorSpace::srgb.
  Vsync vsync() const;                      ///< The present mode in effect.
  SurfaceConfig config() const;  ///< The latest configuration, with its defaults resolved.
  /// What the window supported when the Surface was created.
  const SurfaceSupport& support() const;

  /// Changes the textures from the next frame that is acquired. Fails with ErrorCode::unsupported,
  /// and changes nothing, if the configuration is not within `support`.
  Result<> configure(const SurfaceConfig& config) const;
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
