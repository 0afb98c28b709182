#include "window.hpp"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <imgui_impl_glfw.h>

#include <csignal>
#include <stdexcept>
#include <string>

// As in GLFW/glfw3native.h, which would bring in both window systems' headers.
extern "C" {
void* glfwGetX11Display();
unsigned long glfwGetX11Window(GLFWwindow* window);
void* glfwGetWaylandDisplay();
void* glfwGetWaylandWindow(GLFWwindow* window);
}

namespace scene {
namespace {

volatile std::sig_atomic_t interrupted = 0;

}  // namespace

Window::Window(const char* title, halyard::Extent size, bool fullscreen) {
  if (glfwInit() == GLFW_TRUE) {
    glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
    handle_ = glfwCreateWindow(static_cast<int>(size.width), static_cast<int>(size.height), title,
                               fullscreen ? glfwGetPrimaryMonitor() : nullptr, nullptr);
  }
  if (handle_ == nullptr) {
    const char* cause = nullptr;
    glfwGetError(&cause);
    const std::string message = std::string("cannot open a window (") +
                                (cause != nullptr ? cause : "no reason is given") +
                                "); --headless needs none";
    glfwTerminate();
    throw std::runtime_error(message);
  }
  glfwSetInputMode(handle_, GLFW_STICKY_KEYS, GLFW_TRUE);  // A tap can be shorter than a frame.
  ImGui_ImplGlfw_InitForOther(handle_, true);
  std::signal(SIGINT, [](int /*signal*/) { interrupted = 1; });
}

Window::~Window() {
  ImGui_ImplGlfw_Shutdown();
  glfwTerminate();
}

halyard::NativeWindow Window::native() const {
  if (glfwGetPlatform() == GLFW_PLATFORM_WAYLAND) {
    return halyard::WaylandWindow{glfwGetWaylandDisplay(), glfwGetWaylandWindow(handle_)};
  }
  return halyard::XlibWindow{glfwGetX11Display(), glfwGetX11Window(handle_)};
}

halyard::Extent Window::size() const {
  // On X11 a window keeps its size when it is minimised.
  if (glfwGetWindowAttrib(handle_, GLFW_ICONIFIED) == GLFW_TRUE) return {0, 0};
  int width = 0;
  int height = 0;
  glfwGetFramebufferSize(handle_, &width, &height);
  return {static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height)};
}

bool Window::poll() {
  if (size().width == 0) {
    glfwWaitEventsTimeout(0.1);
  } else {
    glfwPollEvents();
  }
  ImGui_ImplGlfw_NewFrame();
  return interrupted == 0 && glfwWindowShouldClose(handle_) == GLFW_FALSE &&
         glfwGetKey(handle_, GLFW_KEY_ESCAPE) == GLFW_RELEASE;
}

}  // namespace scene
