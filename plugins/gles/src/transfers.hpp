#pragma once

#include "buffer.hpp"
#include "context.hpp"

/// Fills and copies. Each may change the program, storage buffer 0 and the spare texture unit.
namespace halyard::gles {

void copy_bytes(const Gl& gl, const BufferRange& from, GLuint to, GLintptr offset);
/// From the host's memory, for a few bytes.
void write_bytes(Context& context, const void* from, const BufferRange& to);
void fill(Context& context, const BufferRange& range, std::uint32_t value);

void copy_to_texture(Context& context, const BufferRange& from, Texture& to,
                     const HalyardTextureCopy& copy);
/// Of colour that is not compressed.
void copy_from_texture(Context& context, Texture& from, const BufferRange& to,
                       const HalyardTextureCopy& copy);
void copy_texture(const Gl& gl, Texture& from, Texture& to, const HalyardTextureCopy& copy);
void clear_texture(Context& context, Texture& texture);

}  // namespace halyard::gles
