#include "transfers.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>
#include <vector>

#include "passes.hpp"

namespace halyard::gles {
namespace {

constexpr GLsizeiptr kGroupSize = 64;
/// One dispatch's share. A word for each invocation then takes fewer groups than any limit.
constexpr GLsizeiptr kChunkSize = 8 << 20;

constexpr const char* kFillKernel = R"(#version 310 es
layout(local_size_x = 64) in;
layout(binding = 0, std430) writeonly buffer Words { uint words[]; };
uniform uvec4 halyard_push[1];  // The first word, the count and the value.
void main() {
  uvec4 push = halyard_push[0];
  if (gl_GlobalInvocationID.x < push.y) words[push.x + gl_GlobalInvocationID.x] = push.z;
}
)";

constexpr const char* kReadKernel = R"(#version 310 es
layout(local_size_x = 64) in;
layout(binding = 0, std430) writeonly buffer Words { uint words[]; };
layout(binding = 47) uniform highp usampler2D texels;
uniform uvec4 halyard_push[1];  // The width, the number of texels and the size of one.
uvec4 texel(uint i) {
  return texelFetch(texels, ivec2(i % halyard_push[0].x, i / halyard_push[0].x), 0);
}
void main() {
  uint start = 4u * gl_GlobalInvocationID.x, size = halyard_push[0].z;
  uint end = min(start + 4u, halyard_push[0].y * size), word = 0u;
  for (uint at = start; at < end; at += size) {
    word |= texel(at / size)[at % size / 4u] << 8u * (at - start);
  }
  if (start < end) words[gl_GlobalInvocationID.x] = word;
}
)";
static_assert(kSpareUnit == 47);

/// With an invocation for each of `words`, and `range` as its buffer.
void run_kernel(const Gl& gl, std::unique_ptr<Program>& kernel, const char* code,
                const BufferRange& range, GLsizeiptr words, const std::array<GLuint, 4>& push) {
  if (!kernel) kernel = std::make_unique<Program>(gl, code);
  gl.UseProgram(kernel->name);
  gl.Uniform4uiv(kernel->push_location, 1, push.data());
  gl.BindBufferRange(GL_SHADER_STORAGE_BUFFER, 0, range.buffer, range.offset, range.size);
  gl.DispatchCompute(static_cast<GLuint>((words + kGroupSize - 1) / kGroupSize), 1, 1);
}

void bind_whole(const Gl& gl, Texture& texture) {
  gl.ActiveTexture(GL_TEXTURE0 + kSpareUnit);
  texture.bind(texture.whole());
}

struct Rows {
  GLint x, y;
  GLsizei width, height;
  GLsizei bytes;  ///< Only for compressed blocks.
};

/// To the bound texture. `source` is an offset if a buffer is bound for unpacking.
void write_rows(const Gl& gl, const Layer& to, const Rows& it, const void* source) {
  const Texture& texture = *to.texture;
  const auto [internal, layout, type] = texture.format;
  const bool is_cube = texture.target == GL_TEXTURE_CUBE_MAP;
  const GLenum target = is_cube ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + to.z : texture.target;
  const bool is_flat = is_cube || target == GL_TEXTURE_2D;
  if (layout != 0 && is_flat) {
    gl.TexSubImage2D(target, to.mip, it.x, it.y, it.width, it.height, layout, type, source);
  } else if (layout != 0) {
    gl.TexSubImage3D(target, to.mip, it.x, it.y, to.z, it.width, it.height, 1, layout, type,
                     source);
  } else if (is_flat) {
    gl.CompressedTexSubImage2D(target, to.mip, it.x, it.y, it.width, it.height, internal, it.bytes,
                               source);
  } else {
    gl.CompressedTexSubImage3D(target, to.mip, it.x, it.y, to.z, it.width, it.height, 1, internal,
                               it.bytes, source);
  }
}

/// A 2D texture of unsigned integers with texels of that size, and at least that large.
Texture& integer_texture(Context& context, std::uint32_t texel_size, std::uint32_t width,
                         std::uint32_t height) {
  constexpr std::array kFormats{Format::r8uint, Format::r16uint, Format::r32uint, Format::rg32uint,
                                Format::rgba32uint};
  std::unique_ptr<Texture>& texture = context.integer_textures[texel_size];
  if (!texture || texture->desc.size[0] < width || texture->desc.size[1] < height) {
    texture = std::make_unique<Texture>(
        context,
        HalyardTextureDesc{.format = std::to_underlying(kFormats[std::countr_zero(texel_size)]),
                           .size = {width, height, 1},
                           .mips = 1,
                           .samples = 1});
  }
  return *texture;
}

/// Leaves a box of one layer in the context's buffer for texels, with no gaps. glReadPixels would
/// take only some formats, and widen those; a copy to integers of the same size keeps all bits.
GLuint read_rows(Context& context, Texture& from, const HalyardTexturePlace& place,
                 std::uint32_t width, std::uint32_t height) {
  const Gl& gl = context.gl;
  const std::uint32_t size = from.info.block_size;
  Texture& integers = integer_texture(context, size, width, height);
  copy_texture(gl, from, integers, {.from = place, .size = {width, height, 1}});
  // The last rows have to have left the buffer. Mesa 22's llvmpipe also waits for the copy only
  // here.
  gl.MemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT | GL_TEXTURE_FETCH_BARRIER_BIT);
  bind_whole(gl, integers);
  const GLsizeiptr words = ((GLsizeiptr{width} * height * size) + 3) / 4;
  const GLuint buffer = context.texels.with_room(4 * words);
  run_kernel(gl, context.read_kernel, kReadKernel, {buffer, 0, 4 * words}, words,
             {width, width * height, size, 0});
  gl.MemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT | GL_TEXTURE_UPDATE_BARRIER_BIT);
  return buffer;
}

bool can_be_target(const Context& context, const Texture& texture) {
  const auto support = std::ranges::find(context.adapter.formats, texture.desc.format,
                                         &HalyardFormatSupport::format);
  return (support->features & HALYARD_FORMAT_TARGET) != 0;
}

}  // namespace

void copy_bytes(const Gl& gl, const BufferRange& from, GLuint to, GLintptr offset) {
  gl.BindBuffer(GL_COPY_READ_BUFFER, from.buffer);
  gl.BindBuffer(GL_COPY_WRITE_BUFFER, to);
  gl.CopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, from.offset, offset, from.size);
}

void write_bytes(Context& context, const void* from, const BufferRange& to) {
  if (to.size == 0) return;
  context.gl.BindBuffer(GL_COPY_READ_BUFFER, context.pattern);
  context.gl.BufferData(GL_COPY_READ_BUFFER, to.size, from, GL_STREAM_DRAW);
  copy_bytes(context.gl, {context.pattern, 0, to.size}, to.buffer, to.offset);
}

void fill(Context& context, const BufferRange& range, std::uint32_t value) {
  // A kernel could not write less than a word without touching its neighbours.
  const GLsizeiptr head = std::min(-range.offset & 3, range.size);
  write_bytes(context, &value, {range.buffer, range.offset, head});
  value = std::rotr(value, static_cast<int>(8 * head));

  const GLintptr end = range.offset + range.size;
  GLintptr at = range.offset + head;
  while (end - at >= 4) {
    const GLsizeiptr words = std::min(end - at, kChunkSize) / 4;
    const GLintptr lead = at % context.adapter.info.storage_alignment;
    run_kernel(context.gl, context.fill_kernel, kFillKernel,
               {range.buffer, at - lead, lead + (4 * words)}, words,
               {static_cast<GLuint>(lead / 4), static_cast<GLuint>(words), value, 0});
    at += 4 * words;
  }
  write_bytes(context, &value, {range.buffer, at, end - at});
}

void copy_to_texture(Context& context, const BufferRange& from, Texture& to,
                     const HalyardTextureCopy& copy) {
  const Gl& gl = context.gl;
  const GLsizei across = to.info.block_width;
  const GLsizei block = to.info.block_height;
  const auto width = static_cast<GLsizei>(copy.size[0]);
  const auto height = static_cast<GLsizei>(copy.size[1]);
  const GLsizei row_size = (width + across - 1) / across * to.info.block_size;
  // Compressed rows have no pitch, so with gaps between them they go one by one.
  const GLsizei step = block > 1 && std::cmp_not_equal(copy.row_pitch, row_size) ? block : height;
  bind_whole(gl, to);
  gl.BindBuffer(GL_PIXEL_UNPACK_BUFFER, from.buffer);
  gl.PixelStorei(
      GL_UNPACK_ROW_LENGTH,
      block > 1 || height == 1 ? 0 : static_cast<GLint>(copy.row_pitch / to.info.block_size));
  for (std::uint32_t z = 0; z < copy.size[2]; ++z) {
    const Layer layer{&to, static_cast<GLint>(copy.to.mip),
                      static_cast<GLint>(copy.to.origin[2] + z)};
    for (GLsizei y = 0; y < height; y += step) {
      const GLsizei rows = std::min(step, height - y);
      const GLintptr row = (GLintptr{z} * copy.rows_per_image) + (y / block);
      write_rows(gl, layer,
                 {static_cast<GLint>(copy.to.origin[0]), static_cast<GLint>(copy.to.origin[1]) + y,
                  width, rows, block > 1 ? (rows + block - 1) / block * row_size : 0},
                 as_pointer(from.offset + (row * copy.row_pitch)));
    }
  }
  gl.PixelStorei(GL_UNPACK_ROW_LENGTH, 0);
  gl.BindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
}

void copy_from_texture(Context& context, Texture& from, const BufferRange& to,
                       const HalyardTextureCopy& copy) {
  const auto [width, height, depth] = copy.size;
  const GLsizeiptr row_size = GLsizeiptr{width} * from.info.block_size;
  const auto step = static_cast<std::uint32_t>(kChunkSize / row_size);
  for (std::uint32_t z = 0; z < depth; ++z) {
    for (std::uint32_t y = 0; y < height; y += step) {
      HalyardTexturePlace place = copy.from;
      place.origin[1] += y;
      place.origin[2] += z;
      const std::uint32_t rows = std::min(step, height - y);
      const GLuint packed = read_rows(context, from, place, width, rows);
      const GLintptr start =
          to.offset + (((GLintptr{z} * copy.rows_per_image) + y) * copy.row_pitch);
      const std::uint32_t run = copy.row_pitch == row_size ? rows : 1;
      for (std::uint32_t row = 0; row < rows; row += run) {
        copy_bytes(context.gl, {packed, row * row_size, run * row_size}, to.buffer,
                   start + (GLintptr{row} * copy.row_pitch));
      }
    }
  }
}

void copy_texture(const Gl& gl, Texture& from, Texture& to, const HalyardTextureCopy& copy) {
  bind_whole(gl, from);
  bind_whole(gl, to);
  const auto of = [](std::uint32_t number) { return static_cast<GLint>(number); };
  const auto& [x, y, z] = copy.from.origin;
  const auto& [to_x, to_y, to_z] = copy.to.origin;
  gl.CopyImageSubData(from.name, from.target, of(copy.from.mip), of(x), of(y), of(z), to.name,
                      to.target, of(copy.to.mip), of(to_x), of(to_y), of(to_z), of(copy.size[0]),
                      of(copy.size[1]), of(copy.size[2]));
}

void clear_texture(Context& context, Texture& texture) {
  const bool is_target = can_be_target(context, texture);
  const auto [most_across, most_down, most_deep] = texture.size_of(0);
  const std::vector<std::byte> zeros(
      is_target ? 0 : std::size_t{texture.info.block_size} * most_across * most_down);
  bind_whole(context.gl, texture);
  for (std::uint32_t mip = 0; mip < texture.desc.mips; ++mip) {
    const auto [width, height, depth] = texture.size_of(mip);
    for (GLint z = 0; z < depth; ++z) {
      const Layer layer{&texture, static_cast<GLint>(mip), z};
      if (is_target) {
        zero_layer(context.gl, layer);
      } else {
        write_rows(context.gl, layer, {0, 0, width, height, 0}, zeros.data());
      }
    }
  }
}

}  // namespace halyard::gles
