#pragma once

#include <vector>

#include "functions.hpp"
#include "halyard/backend_graphics.h"
#include "halyard/format.hpp"

namespace halyard::gles {

struct TexelFormat {
  GLenum internal = 0;
  /// How an upload states it. Zero for depth, stencil and compressed formats.
  GLenum layout = 0;
  GLenum type = 0;
};

/// Of a format that some device has.
TexelFormat texel_format(Format format);

/// The formats that the current context has.
std::vector<HalyardFormatSupport> supported_formats(const Gl& gl);

struct AttributeFormat {
  GLenum type = 0;
  bool normalised = false;
};

AttributeFormat attribute_format(VertexFormat format);

}  // namespace halyard::gles
