#pragma once

#include "commands/render_bundle.hpp"

/// The rules for commands, other than those that can change between submissions.
namespace halyard::webgpu {

void validate_commands(const Stream& stream, const Caps& caps);

/// Also sets the bundle's `uses` and `draws`.
void validate_bundle(RenderBundle& bundle);

}  // namespace halyard::webgpu
