#include "buffer.hpp"

#include <algorithm>

#include "failure.hpp"

namespace halyard::gles {

Buffer::Buffer(const Gl& gl, const HalyardBufferDesc& desc)
    : name(gl.GenBuffers, gl.DeleteBuffers),
      memory_size(round_up(std::max<std::uint64_t>(desc.size, 1), kBlockGranule)) {
  constexpr GLbitfield kMapping =
      GL_MAP_READ_BIT | GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT_EXT | GL_MAP_COHERENT_BIT_EXT;
  const bool is_mapped = desc.intent != HALYARD_INTENT_DEVICE;
  const auto size = static_cast<GLsizeiptr>(memory_size);
  gl.BindBuffer(GL_COPY_WRITE_BUFFER, name);
  gl.BufferStorage(GL_COPY_WRITE_BUFFER, size, nullptr,
                   is_mapped ? kMapping | GL_CLIENT_STORAGE_BIT_EXT : 0);
  gl.check("making a buffer");
  if (!is_mapped) return;
  mapped = gl.MapBufferRange(GL_COPY_WRITE_BUFFER, 0, size, kMapping);
  gl.check("mapping a buffer");
  if (mapped == nullptr) throw Failure(HALYARD_OUT_OF_MEMORY, "a buffer could not be mapped");
}

}  // namespace halyard::gles
