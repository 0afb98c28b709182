#include "passes.hpp"

#include <algorithm>

#include "failure.hpp"
#include "halyard/texture.hpp"
#include "transfers.hpp"

namespace halyard::gles {
namespace {

GLenum point_of(std::size_t index, const FormatInfo& format) {
  if (index != kDepthStencil) return GL_COLOR_ATTACHMENT0 + static_cast<GLenum>(index);
  if (format.depth && format.stencil) return GL_DEPTH_STENCIL_ATTACHMENT;
  return format.depth ? GL_DEPTH_ATTACHMENT : GL_STENCIL_ATTACHMENT;
}

void attach(const Gl& gl, std::size_t index, const Layer& layer) {
  const Texture& texture = *layer.texture;
  const GLenum point = point_of(index, texture.info);
  if (texture.target == GL_TEXTURE_CUBE_MAP) {
    gl.FramebufferTexture2D(GL_DRAW_FRAMEBUFFER, point, GL_TEXTURE_CUBE_MAP_POSITIVE_X + layer.z,
                            texture.name, layer.mip);
  } else if (texture.target == GL_TEXTURE_2D || texture.target == GL_TEXTURE_2D_MULTISAMPLE) {
    gl.FramebufferTexture2D(GL_DRAW_FRAMEBUFFER, point, texture.target, texture.name, layer.mip);
  } else {
    gl.FramebufferTextureLayer(GL_DRAW_FRAMEBUFFER, point, texture.name, layer.mip, layer.z);
  }
}

/// To the framebuffer that is bound for drawing, which is new.
void attach_all(const Gl& gl, const Targets& targets) {
  std::array<GLenum, kDepthStencil> buffers{};
  GLsizei count = 1;
  for (std::size_t index = 0; index < targets.size(); ++index) {
    if (targets[index].texture == nullptr) continue;
    attach(gl, index, targets[index]);
    if (index == kDepthStencil) break;
    buffers[index] = point_of(index, {});
    count = static_cast<GLsizei>(index) + 1;
  }
  gl.DrawBuffers(count, buffers.data());
  const GLenum status = gl.CheckFramebufferStatus(GL_DRAW_FRAMEBUFFER);
  if (status == GL_FRAMEBUFFER_COMPLETE) return;
  throw Failure(HALYARD_UNSUPPORTED,
                "the driver cannot draw to these targets together: " + hexadecimal(status));
}

/// Binds it for drawing.
GLuint bind_framebuffer(Context& context, const Targets& targets) {
  const Gl& gl = context.gl;
  const auto [place, is_new] =
      context.framebuffers.try_emplace(targets, gl.GenFramebuffers, gl.DeleteFramebuffers);
  gl.BindFramebuffer(GL_DRAW_FRAMEBUFFER, place->second);
  if (is_new) attach_all(gl, targets);
  return place->second;
}

/// Clears and resolves obey some of the state that draws set.
void open_targets(const Gl& gl) {
  gl.Disable(GL_SCISSOR_TEST);
  gl.Disable(GL_RASTERIZER_DISCARD);
  gl.ColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
  gl.DepthMask(GL_TRUE);
  gl.StencilMask(0xFF);
}

template <class Component>
std::array<Component, 4> components(const double (&value)[4]) {
  std::array<Component, 4> all{};
  std::ranges::transform(value, all.begin(), [](double it) { return static_cast<Component>(it); });
  return all;
}

void clear(const Gl& gl, std::size_t index, const FormatInfo& format,
           const HalyardAttachment& how) {
  const bool clears = how.load == HALYARD_LOAD_CLEAR;
  if (index == kDepthStencil) {
    const auto depth = static_cast<GLfloat>(how.clear[0]);
    const auto stencil = static_cast<GLint>(how.clear[1]);
    if (format.depth && clears) gl.ClearBufferfv(GL_DEPTH, 0, &depth);
    if (format.stencil && how.stencil_load == HALYARD_LOAD_CLEAR) {
      gl.ClearBufferiv(GL_STENCIL, 0, &stencil);
    }
    return;
  }
  if (!clears) return;
  const auto buffer = static_cast<GLint>(index);
  switch (format.numeric) {
    case Numeric::floating:
      return gl.ClearBufferfv(GL_COLOR, buffer, components<GLfloat>(how.clear).data());
    case Numeric::signed_integer:
      return gl.ClearBufferiv(GL_COLOR, buffer, components<GLint>(how.clear).data());
    case Numeric::unsigned_integer:
      return gl.ClearBufferuiv(GL_COLOR, buffer, components<GLuint>(how.clear).data());
  }
}

/// Lets a tiled GPU skip loading or storing the targets that `is_unwanted` picks.
template <class Pick>
void invalidate(const Gl& gl, const Pass& pass, Pick is_unwanted) {
  std::array<GLenum, kDepthStencil + 1> points{};
  GLsizei count = 0;
  for (std::size_t index = 0; index < pass.targets.size(); ++index) {
    const Texture* const texture = pass.targets[index].texture;
    const HalyardAttachment& how = pass.attachments[index];
    if (texture == nullptr || how.read_only != 0) continue;
    const FormatInfo& format = texture->info;
    const FormatInfo unwanted{.depth = format.depth && is_unwanted(how, Aspect::depth),
                              .stencil = format.stencil && is_unwanted(how, Aspect::stencil)};
    if (format.channels != 0 ? is_unwanted(how, Aspect::all) : unwanted.depth || unwanted.stencil) {
      points[count++] = point_of(index, unwanted);
    }
  }
  if (count != 0) gl.InvalidateFramebuffer(GL_DRAW_FRAMEBUFFER, count, points.data());
}

std::size_t first_place_for(const FormatInfo& format) {
  return format.channels != 0 ? 0 : kDepthStencil;
}

Targets alone(const Layer& layer) {
  Targets targets{};
  targets[first_place_for(layer.texture->info)] = layer;
  return targets;
}

GLbitfield buffers_of(const FormatInfo& format) {
  if (format.channels != 0) return GL_COLOR_BUFFER_BIT;
  return (format.depth ? GL_DEPTH_BUFFER_BIT : 0) | (format.stencil ? GL_STENCIL_BUFFER_BIT : 0);
}

/// To the same place in a texture of the same shape.
void copy_layer(const Gl& gl, const Layer& from, Texture& to) {
  const auto [width, height, depth] = to.size_of(from.mip);
  const HalyardTexturePlace place{.mip = static_cast<std::uint32_t>(from.mip),
                                  .origin = {0, 0, static_cast<std::uint32_t>(from.z)}};
  copy_texture(
      gl, *from.texture, to,
      {place, place, {static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height), 1}});
}

Targets attached_in(const Pass& pass) {
  Targets targets = pass.targets;
  Texture*& depth_stencil = targets[kDepthStencil].texture;
  if (pass.samples_depth_stencil) depth_stencil = &depth_stencil->twin();
  return targets;
}

}  // namespace

void begin_pass(Context& context, const Pass& pass) {
  const Gl& gl = context.gl;
  const Targets targets = attached_in(pass);
  if (pass.samples_depth_stencil)
    copy_layer(gl, pass.targets[kDepthStencil], *targets[kDepthStencil].texture);
  bind_framebuffer(context, targets);
  invalidate(gl, pass, [](const HalyardAttachment& how, Aspect aspect) {
    return (aspect == Aspect::stencil ? how.stencil_load : how.load) == HALYARD_LOAD_UNDEFINED;
  });
  open_targets(gl);
  for (std::size_t index = 0; index < targets.size(); ++index) {
    const Texture* const texture = targets[index].texture;
    if (texture != nullptr) clear(gl, index, texture->info, pass.attachments[index]);
  }
  gl.Enable(GL_SCISSOR_TEST);
}

void end_pass(Context& context, const Pass& pass) {
  const Gl& gl = context.gl;
  for (std::size_t index = 0; index < pass.resolves.size(); ++index) {
    const Layer& resolve = pass.resolves[index];
    if (resolve.texture == nullptr) continue;
    const auto [width, height, depth] = resolve.texture->size_of(resolve.mip);
    gl.BindFramebuffer(GL_READ_FRAMEBUFFER, bind_framebuffer(context, attached_in(pass)));
    if (index != kDepthStencil) gl.ReadBuffer(point_of(index, {}));
    draw_only_to(context, resolve);
    gl.BlitFramebuffer(0, 0, width, height, 0, 0, width, height, buffers_of(resolve.texture->info),
                       GL_NEAREST);
    bind_framebuffer(context, attached_in(pass));
  }
  invalidate(gl, pass, [](const HalyardAttachment& how, Aspect aspect) {
    if (aspect == Aspect::all) return how.discard != 0;
    return (aspect == Aspect::depth ? how.discard_depth : how.discard_stencil) != 0;
  });
  gl.BindFramebuffer(GL_FRAMEBUFFER, 0);
  if (pass.attachments[kDepthStencil].sampled_aspect != 0) {
    copy_layer(gl, attached_in(pass)[kDepthStencil], *pass.targets[kDepthStencil].texture);
  }
}

GLuint draw_only_to(Context& context, const Layer& layer) {
  open_targets(context.gl);
  return bind_framebuffer(context, alone(layer));
}

void zero_layer(const Gl& gl, const Layer& layer) {
  const FormatInfo& format = layer.texture->info;
  const Name framebuffer(gl.GenFramebuffers, gl.DeleteFramebuffers);
  gl.BindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
  attach_all(gl, alone(layer));
  open_targets(gl);
  clear(gl, first_place_for(format), format,
        {.load = HALYARD_LOAD_CLEAR, .stencil_load = HALYARD_LOAD_CLEAR});
}

}  // namespace halyard::gles
