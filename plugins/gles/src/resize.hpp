#pragma once

#include "context.hpp"

namespace halyard::gles {

/// HALYARD_COMMAND_RESIZE_TEXTURE. It may change the program, the spare texture unit and the state
/// of draws.
void resize_texture(Context& context, Texture& from, Texture& to, const HalyardTextureCopy& copy);

}  // namespace halyard::gles
