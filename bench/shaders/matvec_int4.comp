#version 450
// matvec_int8.comp for 4-bit weights. A group takes four rows, and a thread 32 columns of each. Of
// 16 bytes, the low nibbles are the first 16 columns and the high nibbles the next 16.
#extension GL_EXT_control_flow_attributes : require
#extension GL_EXT_integer_dot_product : require
#extension GL_KHR_shader_subgroup_arithmetic : require

layout(constant_id = 0) const uint shift = 7;
layout(constant_id = 1) const uint group_size = 128;  // Columns / 32, and at least 4.
layout(local_size_x = 128, local_size_x_id = 1) in;

layout(binding = 0) readonly buffer X { ivec4 x[]; };
layout(binding = 1) writeonly buffer Y { int y[]; };
layout(binding = 2) readonly buffer W { ivec4 w[]; };

shared int sums[4];

// A nibble at the top of its byte is 16 times the weight, sign and all.
int dot_high_nibbles(ivec4 weights, ivec4 b) {
  const ivec4 a = weights & ~0x0f0f0f0f;
  return dotPacked4x8EXT(a.x, b.x) + dotPacked4x8EXT(a.y, b.y) + dotPacked4x8EXT(a.z, b.z) +
         dotPacked4x8EXT(a.w, b.w);
}

void main() {
  const uint thread = gl_LocalInvocationIndex;
  if (thread < 4) sums[thread] = 0;
  barrier();

  const ivec4 first = x[2 * thread], second = x[2 * thread + 1];
  ivec4 sum;
  [[unroll]] for (uint i = 0; i < 4; ++i) {
    const ivec4 weights = w[(gl_WorkGroupID.x * 4 + i) * group_size + thread];
    sum[i] = dot_high_nibbles(weights << 4, first) + dot_high_nibbles(weights, second);
  }
  sum = subgroupAdd(sum);
  if (subgroupElect()) {
    [[unroll]] for (uint i = 0; i < 4; ++i) atomicAdd(sums[i], sum[i]);
  }
  barrier();

  if (thread != 0) return;
  const ivec4 total = ivec4(sums[0], sums[1], sums[2], sums[3]) >> 4;
  const ivec4 bytes = clamp(total >> shift, -127, 127) & 0xff;
  y[gl_WorkGroupID.x] = bytes.x | bytes.y << 8 | bytes.z << 16 | bytes.w << 24;
}
