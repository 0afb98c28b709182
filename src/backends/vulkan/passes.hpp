#pragma once

#include "backends/vulkan/encoder.hpp"

namespace halyard::vulkan {

void begin_pass(const Encoder& encoder, const HalyardCommand& command);
/// Of vertices or of meshes.
void draw(const Encoder& encoder, const HalyardCommand& command);
void end_pass(const Encoder& encoder);

}  // namespace halyard::vulkan
