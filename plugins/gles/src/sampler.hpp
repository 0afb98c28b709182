#pragma once

#include "halyard/backend_graphics.h"
#include "owner.hpp"

namespace halyard::gles {

/// Of a Compare, whose values are in OpenGL's order.
constexpr GLenum comparison(std::uint32_t compare) { return GL_NEVER + compare; }

struct Sampler {
  Sampler(const Gl& gl, const HalyardSamplerDesc& desc);

  Name name;
};

}  // namespace halyard::gles
