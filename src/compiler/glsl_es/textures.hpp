#pragma once

#include <string_view>

#include "compiler/spirv/binary.hpp"

namespace halyard::compiler::glsl_es {

/// A module for SPIRV-Cross, which need not be valid, without two things that WGSL's has and GLSL
/// ES cannot say: checks of a texel's level or sample against their number, and depth textures that
/// are read without a comparison.
Result<spirv::Words> with_plain_textures(spirv::Words words, std::string_view symbol);

}  // namespace halyard::compiler::glsl_es
