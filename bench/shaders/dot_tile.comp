#version 450
// The inner loop of an int8 matrix product, without the memory: a 4x4 tile of sums in registers.
// Every operand changes in every round, by a sum, so no unpacking can be hoisted and nothing folded.
#extension GL_EXT_integer_dot_product : require

layout(constant_id = 0) const uint rounds = 512;  // A multiple of 4.
layout(constant_id = 1) const uint seeds = 1024;
layout(local_size_x = 256) in;

layout(binding = 0) readonly buffer Operands { ivec4 operands[]; };
layout(binding = 1) writeonly buffer Result { int result[]; };

ivec4 a, b, row0, row1, row2, row3;

ivec4 dots(int left) {
  return ivec4(dotPacked4x8EXT(left, b.x), dotPacked4x8EXT(left, b.y), dotPacked4x8EXT(left, b.z),
               dotPacked4x8EXT(left, b.w));
}

void advance() {
  row0 += dots(a.x);
  row1 += dots(a.y);
  row2 += dots(a.z);
  row3 += dots(a.w);
  a ^= row0;
  b ^= row3;
}

void main() {
  const uint seed = gl_GlobalInvocationID.x % seeds;
  a = operands[2 * seed];
  b = operands[2 * seed + 1];
  row0 = row1 = row2 = row3 = ivec4(0);
  for (uint i = 0; i < rounds; i += 4) {
    advance();
    advance();
    advance();
    advance();
  }
  const ivec4 mixed = row0 ^ row1 ^ row2 ^ row3;
  result[gl_GlobalInvocationID.x] = mixed.x ^ mixed.y ^ mixed.z ^ mixed.w;
}
