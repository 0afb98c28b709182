#pragma once

#include "backends/vulkan/encoder.hpp"

namespace halyard::vulkan {

/// `flags` say whether it is one part of a pass that spans command buffers.
void begin_pass(const Encoder& encoder, const HalyardCommand& command, VkRenderingFlags flags);
/// Of vertices or of meshes.
void draw(const Encoder& encoder, const HalyardCommand& command);
/// Ends a part that began with VK_RENDERING_SUSPENDING_BIT.
void suspend_pass(const Encoder& encoder);
void end_pass(const Encoder& encoder, const HalyardCommand& command);

}  // namespace halyard::vulkan
