#include "texture.hpp"

#include <algorithm>
#include <utility>

#include "context.hpp"
#include "failure.hpp"
#include "halyard/texture.hpp"

namespace halyard::gles {
namespace {

GLenum target_of(std::uint32_t dimension, std::uint32_t samples) {
  constexpr std::array<GLenum, 5> kTargets{GL_TEXTURE_2D, GL_TEXTURE_2D_ARRAY, GL_TEXTURE_CUBE_MAP,
                                           GL_TEXTURE_CUBE_MAP_ARRAY, GL_TEXTURE_3D};
  if (samples == 1) return kTargets[dimension];
  if (static_cast<Dimension>(dimension) == Dimension::d2) return GL_TEXTURE_2D_MULTISAMPLE;
  throw Failure(HALYARD_UNSUPPORTED, "OpenGL ES 3.1 has no arrays with several samples");
}

HalyardTextureDesc without_label(HalyardTextureDesc desc) {
  desc.label = nullptr;
  return desc;
}

/// With the default filters, integers and depth would count as incomplete: they could be neither
/// copied nor fetched without a sampler.
void make_complete(const Gl& gl, GLenum target) {
  if (target == GL_TEXTURE_2D_MULTISAMPLE) return;
  gl.TexParameteri(target, GL_TEXTURE_MIN_FILTER, GL_NEAREST_MIPMAP_NEAREST);
  gl.TexParameteri(target, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
}

void choose_aspect(const Gl& gl, GLenum target, bool stencil) {
  gl.TexParameteri(target, GL_DEPTH_STENCIL_TEXTURE_MODE,
                   stencil ? GL_STENCIL_INDEX : GL_DEPTH_COMPONENT);
}

}  // namespace

Texture::Texture(Context& context, const HalyardTextureDesc& its_desc, const Texture* original)
    : desc(without_label(its_desc)),
      info(info_of(static_cast<Format>(desc.format))),
      format(texel_format(static_cast<Format>(desc.format))),
      target(target_of(desc.dimension, desc.samples)),
      name(context.gl.GenTextures, context.gl.DeleteTextures),
      context_(context),
      shown_(whole()) {
  const Gl& gl = context.gl;
  gl.ActiveTexture(GL_TEXTURE0 + kSpareUnit);
  if (original != nullptr) {
    gl.TextureView(name, target, original->name, format.internal, 0, desc.mips, 0,
                   target == GL_TEXTURE_3D ? 1 : desc.size[2]);
    gl.BindTexture(target, name);
    make_complete(gl, target);
    gl.check("making a view");
    return;
  }
  if (target == GL_TEXTURE_3D && format.layout == 0) {
    throw Failure(HALYARD_UNSUPPORTED, "OpenGL ES has no 3D textures of " + std::string(info.name));
  }
  const std::uint64_t block = info.channels != 0 ? info.block_size : 4;
  for (std::uint32_t mip = 0; mip < desc.mips; ++mip) {
    const auto [across, down, deep] = size_of(mip);
    memory_size += block * desc.samples * deep *
                   ((across + info.block_width - 1) / info.block_width) *
                   ((down + info.block_height - 1) / info.block_height);
  }
  // A driver may find out only at the first use, where a failure loses the device.
  if (const std::uint64_t most = context.adapter.info.memory_size; memory_size > most) {
    throw Failure(HALYARD_OUT_OF_MEMORY, "it takes " + std::to_string(memory_size) +
                                             " bytes, and the device has " + std::to_string(most));
  }

  const auto [width, height, depth] = size_of(0);
  const auto mips = static_cast<GLsizei>(desc.mips);
  gl.BindTexture(target, name);
  if (target == GL_TEXTURE_2D_MULTISAMPLE) {
    gl.TexStorage2DMultisample(target, static_cast<GLsizei>(desc.samples), format.internal, width,
                               height, GL_TRUE);
  } else if (target == GL_TEXTURE_2D || target == GL_TEXTURE_CUBE_MAP) {
    gl.TexStorage2D(target, mips, format.internal, width, height);
  } else {
    gl.TexStorage3D(target, mips, format.internal, width, height, depth);
  }
  make_complete(gl, target);
  gl.check("making a texture");
}

Texture::~Texture() {
  std::erase_if(context_.framebuffers, [&](const auto& framebuffer) {
    return std::ranges::count(framebuffer.first, this, &Layer::texture) != 0;
  });
}

std::array<GLsizei, 3> Texture::size_of(std::uint32_t mip) const {
  const auto shrunk = [&](std::uint32_t size) {
    return static_cast<GLsizei>(std::max(size >> mip, 1U));
  };
  return {shrunk(desc.size[0]), shrunk(desc.size[1]),
          target == GL_TEXTURE_3D ? shrunk(desc.size[2]) : static_cast<GLsizei>(desc.size[2])};
}

void Texture::bind(const Shown& shown) {
  const Gl& gl = context_.gl;
  gl.BindTexture(target, name);
  const Shown before = std::exchange(shown_, shown);
  if (shown.first_mip != before.first_mip) {
    gl.TexParameteri(target, GL_TEXTURE_BASE_LEVEL, shown.first_mip);
  }
  if (shown.last_mip != before.last_mip) {
    gl.TexParameteri(target, GL_TEXTURE_MAX_LEVEL, shown.last_mip);
  }
  if (shown.stencil != before.stencil) choose_aspect(gl, target, shown.stencil);
}

Texture& Texture::twin() {
  if (!twin_) twin_ = std::make_unique<Texture>(context_, desc);
  return *twin_;
}

Texture& Texture::reinterpreted() {
  if (!reinterpreted_) {
    HalyardTextureDesc other = desc;
    other.format = desc.view_format;
    reinterpreted_ = std::make_unique<Texture>(context_, other, this);
  }
  return *reinterpreted_;
}

View::View(const Context& context, Texture& its_texture, const HalyardViewDesc& desc)
    : first{desc.format != 0 ? &its_texture.reinterpreted() : &its_texture,
            static_cast<GLint>(desc.part.first_mip), static_cast<GLint>(desc.part.first_layer)},
      target_(target_of(desc.dimension, its_texture.desc.samples)),
      shown_{first.mip, first.mip + static_cast<GLint>(desc.part.mips) - 1,
             its_texture.info.depth && static_cast<Aspect>(desc.aspect) == Aspect::stencil} {
  const bool is_whole = target_ == its_texture.target && shown_ == its_texture.whole() &&
                        (target_ == GL_TEXTURE_3D || desc.part.layers == its_texture.desc.size[2]);
  if (desc.usage == HALYARD_FORMAT_TARGET || is_whole || !context.has_views) return;
  const Gl& gl = context.gl;
  const GLuint name = own_.emplace(gl.GenTextures, gl.DeleteTextures);
  gl.TextureView(name, target_, its_texture.name, first.texture->format.internal,
                 desc.part.first_mip, desc.part.mips, desc.part.first_layer, desc.part.layers);
  gl.BindTexture(target_, name);
  make_complete(gl, target_);
  if (shown_.stencil) choose_aspect(gl, target_, true);
  gl.check("making a view");
}

void View::bind_sampled(const Gl& gl, GLuint unit) const {
  gl.ActiveTexture(GL_TEXTURE0 + unit);
  if (own_) {
    gl.BindTexture(target_, *own_);
  } else {
    first.texture->bind(shown_);
  }
}

void View::bind_storage(const Gl& gl, GLuint unit) const {
  // An image's mip has to be among those that its texture shows.
  if (!own_) bind_sampled(gl, kSpareUnit);
  gl.BindImageTexture(unit, own_ ? *own_ : first.texture->name, own_ ? 0 : first.mip,
                      target_ != GL_TEXTURE_2D, 0, GL_READ_WRITE, first.texture->format.internal);
}

}  // namespace halyard::gles
