#version 460
// Begins a step: looks up the token's embedding, and the position's rotation for all layers.
// The table may come in parts, of which only the token's does anything. Dispatch one group.
#include <halyard/packed.glsl>
#include "matrix.glsl"
#include "sequence.glsl"

layout(constant_id = 1) const uint head_size = 64;
layout(local_size_x = 128) in;

layout(binding = 2) readonly buffer Rotations { vec2 rotations[]; };
layout(binding = 3) writeonly buffer Rotation { vec2 rotation[]; };
layout(binding = 4) writeonly buffer Stream { vec4 stream[]; };
layout(push_constant) uniform Part { uint first_row; uint rows; };

void main() {
  const uint position = sequence.position;
  const uint row = sequence.tokens[position] - first_row;
  if (row >= rows) return;

  for (uint i = gl_LocalInvocationIndex; i < head_size / 2; i += gl_WorkGroupSize.x) {
    rotation[i] = rotations[position * (head_size / 2) + i];
  }
  for (uint chunk = gl_LocalInvocationIndex; chunk < chunks; chunk += gl_WorkGroupSize.x) {
    const uvec4 bytes = load_chunk(row, chunk);
    const float scale = load_scales(row / 4, chunk)[row % 4];
    for (uint i = 0; i < 4; ++i) stream[chunk * 4 + i] = scale * unpack4xI8(bytes[i]);
  }
}
