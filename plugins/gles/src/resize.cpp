#include "resize.hpp"

#include <array>
#include <bit>

#include "draw_state.hpp"
#include "passes.hpp"
#include "sampler.hpp"

namespace halyard::gles {
namespace {

constexpr const char* kCoverShader = R"(#version 310 es
void main() {
  gl_Position = vec4(2 * (gl_VertexID & 2) - 1, 4 * (gl_VertexID & 1) - 1, 0, 1);
}
)";

constexpr const char* kSliceShader = R"(#version 310 es
precision highp float;
layout(binding = 47) uniform highp sampler3D source;
uniform highp uvec4 halyard_push[1];  // The destination's size, and the slice.
layout(location = 0) out vec4 texel;
void main() {
  vec4 push = vec4(halyard_push[0]);
  texel = textureLod(source, vec3(gl_FragCoord.xy, push.w + 0.5) / push.xyz, 0.0);
}
)";
static_assert(kSpareUnit == 47);

/// A blit cannot filter between slices, so this draws them.
void resize_volume(Context& context, const Layer& from, Layer to) {
  const Gl& gl = context.gl;
  std::unique_ptr<Program>& program = context.volume_resizer;
  if (!program) program = std::make_unique<Program>(gl, kCoverShader, kSliceShader);
  gl.UseProgram(program->name);
  const Sampler linear(gl, {.mag_filter = 1, .min_filter = 1});
  gl.BindSampler(kSpareUnit, linear.name);
  gl.ActiveTexture(GL_TEXTURE0 + kSpareUnit);
  from.texture->bind({from.mip, from.mip});

  const auto [width, height, depth] = to.texture->size_of(to.mip);
  const DrawState state{.pipeline = {.color_count = 1, .samples = 1, .sample_mask = 1},
                        .settings = {.viewport = {0, 0, static_cast<float>(width),
                                                  static_cast<float>(height), 0, 1}}};
  set_state(context, state, parts_between(nullptr, state));
  for (; to.z < depth; ++to.z) {
    draw_only_to(context, to);
    const auto push = std::bit_cast<std::array<GLuint, 4>>(std::array{width, height, depth, to.z});
    gl.Uniform4uiv(program->push_location, 1, push.data());
    gl.DrawArraysInstanced(GL_TRIANGLES, 0, 3, 1);
  }
}

void resize_layers(Context& context, Layer from, Layer to, std::uint32_t count) {
  const Gl& gl = context.gl;
  const auto source = from.texture->size_of(from.mip);
  const auto target = to.texture->size_of(to.mip);
  for (; count > 0; --count, ++from.z, ++to.z) {
    gl.BindFramebuffer(GL_READ_FRAMEBUFFER, draw_only_to(context, from));
    draw_only_to(context, to);
    gl.BlitFramebuffer(0, 0, source[0], source[1], 0, 0, target[0], target[1], GL_COLOR_BUFFER_BIT,
                       GL_LINEAR);
  }
}

}  // namespace

void resize_texture(Context& context, Texture& from, Texture& to, const HalyardTextureCopy& copy) {
  const auto first_of = [](Texture& texture, const HalyardTexturePlace& place) {
    return Layer{&texture, static_cast<GLint>(place.mip), static_cast<GLint>(place.origin[2])};
  };
  if (from.target == GL_TEXTURE_3D) {
    resize_volume(context, first_of(from, copy.from), first_of(to, copy.to));
  } else {
    resize_layers(context, first_of(from, copy.from), first_of(to, copy.to), copy.size[2]);
  }
  context.gl.BindFramebuffer(GL_FRAMEBUFFER, 0);
}

}  // namespace halyard::gles
