#include "context.hpp"

#include <string_view>

#include "halyard/backend_array.hpp"
#include "halyard/capability.hpp"

namespace halyard::gles {
namespace {

bool asks_for(const HalyardDeviceDesc& desc, std::string_view capability) {
  for (const char* name : abi::Items<const char*>(desc.capabilities)) {
    if (name == capability) return true;
  }
  return false;
}

void GL_APIENTRY pass_on(GLenum source, GLenum type, GLuint /*id*/, GLenum /*severity*/,
                         GLsizei /*length*/, const GLchar* text, const void* context) {
  // A shader's mistakes are in the error that its pipeline gets.
  if (source == GL_DEBUG_SOURCE_SHADER_COMPILER) return;
  if (type != GL_DEBUG_TYPE_ERROR && type != GL_DEBUG_TYPE_UNDEFINED_BEHAVIOR) return;
  const auto& desc = *static_cast<const HalyardInstanceDesc*>(context);
  // An error also fails its call. It may be no mistake, as running out of memory is not.
  desc.on_message(desc.context, HALYARD_SEVERITY_WARNING, text);
}

}  // namespace

GLuint ScratchBuffer::with_room(GLsizeiptr size) {
  if (size > size_) {
    gl_.BindBuffer(GL_COPY_WRITE_BUFFER, name_);
    gl_.BufferData(GL_COPY_WRITE_BUFFER, size, nullptr, GL_DYNAMIC_COPY);
    size_ = size;
  }
  return name_;
}

Context::Context(const Instance& instance, const HalyardDeviceDesc& desc)
    : adapter(*instance.adapters[desc.index]),
      egl_context(instance.egl, {.display = adapter.display,
                                 .robust = desc.robust != 0,
                                 .debug = instance.desc.validate != 0}),
      gl(instance.egl),
      has_views(asks_for(desc, capability::texture_views)),
      has_depth_clamp(asks_for(desc, capability::depth_clamp)),
      indices(gl),
      texels(gl),
      pattern(gl.GenBuffers, gl.DeleteBuffers) {
  if (instance.desc.validate != 0 && gl.DebugMessageCallback) {
    gl.DebugMessageCallback(pass_on, &instance.desc);
    gl.Enable(GL_DEBUG_OUTPUT);
    gl.Enable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
  }
  // The one vertex array, which goes with the context.
  GLuint vertex_array = 0;
  gl.GenVertexArrays(1, &vertex_array);
  gl.BindVertexArray(vertex_array);
  gl.Disable(GL_DITHER);
  gl.PixelStorei(GL_UNPACK_ALIGNMENT, 1);
  if (gl.ClipControl) gl.ClipControl(GL_LOWER_LEFT_EXT, GL_ZERO_TO_ONE_EXT);
  gl.check("opening the device");
}

}  // namespace halyard::gles
