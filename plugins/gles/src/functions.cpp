#include "functions.hpp"

#include "failure.hpp"

namespace halyard::gles {

Gl::Gl(const Egl& egl) {
  const auto load = [&]<class Function>(Function& function, const char* name, const char* suffix) {
    if (suffix == nullptr) return;
    const std::string whole = std::string("gl") + name + suffix;
    function = reinterpret_cast<Function>(egl.GetProcAddress(whole.c_str()));
    if (!function) throw Failure(HALYARD_UNAVAILABLE, "the driver lacks " + whole);
  };
#define HALYARD_LOAD(name) load(name, #name, "");
  HALYARD_GLES_31_FUNCTIONS(HALYARD_LOAD)
#undef HALYARD_LOAD
  is_32 = number(GL_MAJOR_VERSION) > 3 || number(GL_MINOR_VERSION) >= 2;
  extensions = text(GL_EXTENSIONS);

  // EGL may give an address for any name, so it is the extensions that say what there is.
#define HALYARD_LOAD(name, extension) load(name, #name, suffix_of(extension))
#define HALYARD_LOAD_32(name, extension) load(name, #name, is_32 ? "" : suffix_of(extension))
  HALYARD_LOAD(BufferStorage, "buffer_storage");
  HALYARD_LOAD(ClipControl, "clip_control");
  HALYARD_LOAD(PolygonOffsetClamp, "polygon_offset_clamp");
  HALYARD_LOAD(TextureView, "texture_view");
  HALYARD_LOAD(ViewportIndexedf, "viewport_array");
  HALYARD_LOAD(GetQueryiv, "disjoint_timer_query");
  HALYARD_LOAD(GetQueryObjectui64v, "disjoint_timer_query");
  HALYARD_LOAD(QueryCounter, "disjoint_timer_query");
  HALYARD_LOAD_32(BlendEquationSeparatei, "draw_buffers_indexed");
  HALYARD_LOAD_32(BlendFuncSeparatei, "draw_buffers_indexed");
  HALYARD_LOAD_32(ColorMaski, "draw_buffers_indexed");
  HALYARD_LOAD_32(Disablei, "draw_buffers_indexed");
  HALYARD_LOAD_32(Enablei, "draw_buffers_indexed");
  HALYARD_LOAD_32(CopyImageSubData, "copy_image");
  HALYARD_LOAD_32(DebugMessageCallback, "debug");
  HALYARD_LOAD_32(DrawElementsInstancedBaseVertex, "draw_elements_base_vertex");
  HALYARD_LOAD_32(GetGraphicsResetStatus, "robustness");
#undef HALYARD_LOAD
#undef HALYARD_LOAD_32
}

const char* Gl::suffix_of(std::string_view extension) const {
  for (const char* suffix : {"KHR", "OES", "EXT"}) {
    const std::string name = std::string("GL_") + suffix + '_' + std::string(extension);
    if (lists(extensions.c_str(), name)) return suffix;
  }
  return nullptr;
}

std::string Gl::text(GLenum name) const {
  const GLubyte* const value = GetString(name);
  return value != nullptr ? reinterpret_cast<const char*>(value) : "";
}

std::int64_t Gl::number(GLenum name) const {
  GLint64 value = 0;
  GetInteger64v(name, &value);
  return value;
}

void Gl::check(const char* doing) const {
  const GLenum error = GetError();
  if (error == GL_NO_ERROR) return;
  // There may be a flag for each kind of error, and a lost context may report its own for ever.
  for (int others = 0; others < 8 && GetError() != GL_NO_ERROR;) ++others;
  const std::string when = std::string(" while ") + doing;
  if (error == GL_OUT_OF_MEMORY) throw Failure(HALYARD_OUT_OF_MEMORY, "out of memory" + when);
  if (error == GL_CONTEXT_LOST) throw Failure(HALYARD_DEVICE_LOST, "the context was lost" + when);
  throw Failure(HALYARD_DRIVER_FAILURE, "OpenGL ES gave error " + hexadecimal(error) + when);
}

}  // namespace halyard::gles
