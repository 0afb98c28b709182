#pragma once

#include <halyard/surface.hpp>

struct GLFWwindow;

namespace scene {

/// A GLFW window, on X11 or Wayland, whose input goes to Dear ImGui's current context.
class Window {
 public:
  Window(const char* title, halyard::Extent size, bool fullscreen);
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  ~Window();

  halyard::NativeWindow native() const;
  /// In pixels. It is zero while the window is minimised.
  halyard::Extent size() const;

  /// Takes in events, and sleeps while the window is minimised. False once the user has closed it,
  /// or pressed Escape or Ctrl-C.
  bool poll();

 private:
  GLFWwindow* handle_ = nullptr;
};

}  // namespace scene
