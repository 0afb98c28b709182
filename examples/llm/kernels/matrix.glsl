// A matrix of int8 weights, as quantise.py lays it out.
layout(constant_id = 0) const uint columns = 32;  // A multiple of 32.

// By rows. An element is a "chunk" of 16 weights.
layout(binding = 0) readonly buffer Weights { uvec4 weights[]; };
// A bfloat16 for each block of 32 weights. An element has those of four rows, a "quad".
layout(binding = 1) readonly buffer Scales { uvec2 scales[]; };

const uint chunks = columns / 16;

uvec4 load_chunk(uint row, uint chunk) { return weights[row * chunks + chunk]; }

vec4 load_scales(uint quad, uint chunk) {
  const uvec2 bits = scales[quad * (chunks / 2) + chunk / 2];
  return uintBitsToFloat(uvec4(bits.x << 16, bits.x, bits.y << 16, bits.y) & 0xffff0000);
}
