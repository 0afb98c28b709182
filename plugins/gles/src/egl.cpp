#include "egl.hpp"

#include <EGL/eglext.h>
#include <halyard/os/shared_library.hpp>

#include <array>
#include <string>

#include "failure.hpp"

namespace halyard::gles {
namespace {

constexpr const char* kLibrary = "libEGL.so.1";

template <class Function>
void find_in(void* library, const char* name, Function& function) {
  function = reinterpret_cast<Function>(os::find_symbol(library, name));
  if (!function) throw Failure(HALYARD_UNAVAILABLE, std::string(kLibrary) + " lacks " + name);
}

Failure refusal(const Egl& egl, const std::string& what) {
  const EGLint error = egl.GetError();
  return {error == EGL_BAD_ALLOC ? HALYARD_OUT_OF_MEMORY : HALYARD_UNAVAILABLE,
          what + " (EGL error " + hexadecimal(error) + ')'};
}

EGLConfig config_of(const Egl& egl, EGLDisplay display) {
  constexpr std::array<EGLint, 5> kWanted{EGL_RENDERABLE_TYPE, EGL_OPENGL_ES3_BIT, EGL_SURFACE_TYPE,
                                          0, EGL_NONE};
  EGLConfig config = nullptr;
  EGLint count = 0;
  if (!egl.ChooseConfig(display, kWanted.data(), &config, 1, &count) || count == 0) {
    throw refusal(egl, "the driver has no configuration for OpenGL ES 3");
  }
  return config;
}

}  // namespace

bool lists(const char* names, std::string_view name) {
  return names != nullptr &&
         (' ' + std::string(names) + ' ').contains(' ' + std::string(name) + ' ');
}

Egl::Egl() {
  const auto opened = os::open_library(kLibrary);
  if (!opened) throw Failure(HALYARD_UNAVAILABLE, "there is no EGL: " + opened.error());
  void* const library = *opened;
  find_in(library, "eglGetProcAddress", GetProcAddress);
  find_in(library, "eglGetError", GetError);
  find_in(library, "eglQueryString", QueryString);
  find_in(library, "eglGetDisplay", GetDisplay);
  find_in(library, "eglInitialize", Initialize);
  find_in(library, "eglChooseConfig", ChooseConfig);
  find_in(library, "eglCreateContext", CreateContext);
  find_in(library, "eglDestroyContext", DestroyContext);
  find_in(library, "eglMakeCurrent", MakeCurrent);
  find_in(library, "eglReleaseThread", ReleaseThread);
}

std::vector<EGLDisplay> Egl::displays() const {
  const char* const extensions = QueryString(EGL_NO_DISPLAY, EGL_EXTENSIONS);
  std::vector<EGLDisplay> all;
  if (lists(extensions, "EGL_EXT_platform_device") &&
      (lists(extensions, "EGL_EXT_device_enumeration") ||
       lists(extensions, "EGL_EXT_device_base"))) {
    const auto query =
        reinterpret_cast<PFNEGLQUERYDEVICESEXTPROC>(GetProcAddress("eglQueryDevicesEXT"));
    const auto display_of = reinterpret_cast<PFNEGLGETPLATFORMDISPLAYEXTPROC>(
        GetProcAddress("eglGetPlatformDisplayEXT"));
    EGLint count = 0;
    query(0, nullptr, &count);
    std::vector<EGLDeviceEXT> devices(count);
    if (count == 0 || !query(count, devices.data(), &count)) count = 0;
    devices.resize(count);
    for (EGLDeviceEXT device : devices) {
      all.push_back(display_of(EGL_PLATFORM_DEVICE_EXT, device, nullptr));
    }
  }
  if (all.empty()) all.push_back(GetDisplay(EGL_DEFAULT_DISPLAY));
  std::erase(all, EGL_NO_DISPLAY);
  return all;
}

EglContext::EglContext(const Egl& egl, const ContextDesc& desc)
    : context_(nullptr, {&egl, desc.display}) {
  if (!egl.Initialize(desc.display, nullptr, nullptr)) {
    throw refusal(egl, "the driver could not be initialised");
  }
  const char* const extensions = egl.QueryString(desc.display, EGL_EXTENSIONS);
  for (const char* needed : {"EGL_KHR_surfaceless_context", "EGL_KHR_create_context"}) {
    if (!lists(extensions, needed)) {
      throw Failure(HALYARD_UNAVAILABLE, std::string("the driver lacks ") + needed);
    }
  }
  EGLConfig config = config_of(egl, desc.display);
  const bool has_robustness = lists(extensions, "EGL_EXT_create_context_robustness");
  const auto create = [&](bool robust, bool reports_resets) {
    std::vector<EGLint> wanted{EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 1};
    if (desc.debug) {
      wanted.insert(wanted.end(), {EGL_CONTEXT_FLAGS_KHR, EGL_CONTEXT_OPENGL_DEBUG_BIT_KHR});
    }
    if (robust) wanted.insert(wanted.end(), {EGL_CONTEXT_OPENGL_ROBUST_ACCESS_EXT, EGL_TRUE});
    if (reports_resets) {
      wanted.insert(wanted.end(), {EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY_EXT,
                                   EGL_LOSE_CONTEXT_ON_RESET_EXT});
    }
    wanted.push_back(EGL_NONE);
    context_.reset(egl.CreateContext(desc.display, config, EGL_NO_CONTEXT, wanted.data()));
    return context_ != nullptr;
  };
  robust_ = desc.robust && has_robustness && create(true, true);
  if (!robust_ && !(has_robustness && create(false, true)) && !create(false, false)) {
    throw refusal(egl, "the driver has no OpenGL ES 3.1");
  }
  if (!egl.MakeCurrent(desc.display, EGL_NO_SURFACE, EGL_NO_SURFACE, context_.get())) {
    throw refusal(egl, "a context could not be made current");
  }
}

void EglContext::Release::operator()(EGLContext context) const {
  egl->MakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
  egl->DestroyContext(display, context);
  egl->ReleaseThread();
}

}  // namespace halyard::gles
