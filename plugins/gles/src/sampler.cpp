#include "sampler.hpp"

#include <array>

namespace halyard::gles {

Sampler::Sampler(const Gl& gl, const HalyardSamplerDesc& desc)
    : name(gl.GenSamplers, gl.DeleteSamplers) {
  constexpr std::array<GLint, 4> kMinFilters{GL_NEAREST_MIPMAP_NEAREST, GL_LINEAR_MIPMAP_NEAREST,
                                             GL_NEAREST_MIPMAP_LINEAR, GL_LINEAR_MIPMAP_LINEAR};
  constexpr std::array<GLenum, 3> kAxes{GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T, GL_TEXTURE_WRAP_R};
  constexpr std::array<GLint, 4> kModes{GL_CLAMP_TO_EDGE, GL_REPEAT, GL_MIRRORED_REPEAT,
                                        GL_CLAMP_TO_BORDER};
  constexpr std::array<std::array<GLfloat, 4>, 3> kBorders{
      {{0, 0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1, 1}}};
  gl.SamplerParameteri(name, GL_TEXTURE_MAG_FILTER, desc.mag_filter != 0 ? GL_LINEAR : GL_NEAREST);
  gl.SamplerParameteri(name, GL_TEXTURE_MIN_FILTER,
                       kMinFilters[desc.min_filter + (2 * desc.mip_filter)]);
  for (std::size_t axis = 0; axis < kAxes.size(); ++axis) {
    gl.SamplerParameteri(name, kAxes[axis], kModes[desc.address[axis]]);
  }
  if (desc.border_color != 0) {
    gl.SamplerParameterfv(name, GL_TEXTURE_BORDER_COLOR, kBorders[desc.border_color].data());
  }
  gl.SamplerParameterf(name, GL_TEXTURE_MIN_LOD, desc.min_lod);
  gl.SamplerParameterf(name, GL_TEXTURE_MAX_LOD, desc.max_lod);
  if (desc.anisotropy > 1) {
    gl.SamplerParameterf(name, GL_TEXTURE_MAX_ANISOTROPY_EXT, static_cast<float>(desc.anisotropy));
  }
  if (desc.compares != 0) {
    gl.SamplerParameteri(name, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    gl.SamplerParameteri(name, GL_TEXTURE_COMPARE_FUNC,
                         static_cast<GLint>(comparison(desc.compare)));
  }
  gl.check("making a sampler");
}

}  // namespace halyard::gles
