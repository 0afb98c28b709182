#pragma once

#include "backends/vulkan/encoder.hpp"

namespace halyard::vulkan {

void copy_buffer(const Encoder& encoder, const HalyardCommand& command);
void fill_buffer(const Encoder& encoder, const HalyardCommand& command);
void copy_to_texture(const Encoder& encoder, const HalyardCommand& command);
void copy_from_texture(const Encoder& encoder, const HalyardCommand& command);
void copy_texture(const Encoder& encoder, const HalyardCommand& command);
void resize_texture(const Encoder& encoder, const HalyardCommand& command);
void clear_texture(const Encoder& encoder, const HalyardCommand& command);

}  // namespace halyard::vulkan
