#pragma once

#include <EGL/egl.h>

#include <memory>
#include <string_view>
#include <vector>

namespace halyard::gles {

/// Whether a list of names with spaces between them, or null, has that one.
bool lists(const char* names, std::string_view name);

/// The system's EGL. It is never unloaded and its displays are never terminated: they belong to the
/// whole process, and EGL does not count their users.
struct Egl {
  /// Fails with HALYARD_UNAVAILABLE if there is none.
  Egl();

  /// One for each device that EGL lists, or else its default one. None is initialised.
  std::vector<EGLDisplay> displays() const;

  decltype(&eglGetProcAddress) GetProcAddress;
  decltype(&eglGetError) GetError;
  decltype(&eglQueryString) QueryString;
  decltype(&eglGetDisplay) GetDisplay;
  decltype(&eglInitialize) Initialize;
  decltype(&eglChooseConfig) ChooseConfig;
  decltype(&eglCreateContext) CreateContext;
  decltype(&eglDestroyContext) DestroyContext;
  decltype(&eglMakeCurrent) MakeCurrent;
  decltype(&eglReleaseThread) ReleaseThread;
};

struct ContextDesc {
  EGLDisplay display = EGL_NO_DISPLAY;
  bool robust = false;  ///< Where the driver allows.
  bool debug = false;
};

/// An OpenGL ES 3.1 context with no surface, current on the thread that makes and destroys it.
class EglContext {
 public:
  EglContext(const Egl& egl, const ContextDesc& desc);

  bool is_robust() const { return robust_; }

 private:
  struct Release {
    void operator()(EGLContext context) const;

    const Egl* egl;
    EGLDisplay display;
  };

  std::unique_ptr<void, Release> context_;
  bool robust_ = false;
};

}  // namespace halyard::gles
