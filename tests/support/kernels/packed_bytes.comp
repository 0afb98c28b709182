#version 460
// Everything in the include that Halyard ships. packed_bytes_wgsl.wgsl does the same.
#include <halyard/packed.glsl>
layout(local_size_x = 64) in;

struct Results {
  ivec4 unpacked_signed;
  uvec4 unpacked_unsigned;
  uvec4 packs;
  uvec4 dots;
};
layout(binding = 0) buffer Inputs { uvec4 inputs[]; };
layout(binding = 1) buffer Outputs { Results outputs[]; };

void main() {
  const uint i = gl_GlobalInvocationID.x;
  const uvec4 v = inputs[i];
  outputs[i] = Results(
      unpack4xI8(v.x), unpack4xU8(v.x),
      uvec4(pack4xI8(ivec4(v)), pack4xU8(v), pack4xI8Clamp(ivec4(v)), pack4xU8Clamp(v)),
      uvec4(dot4I8Packed(v.x, v.y), dot4U8Packed(v.x, v.y), 0, 0));
}
