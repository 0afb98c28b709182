#version 450
// y = clamp((w x) >> shift, -127, 127), for an int8 matrix w stored by rows and int8 vectors.
// Dispatch rows / rows_per_group groups.
#extension GL_EXT_control_flow_attributes : require
#extension GL_EXT_integer_dot_product : require
#ifdef HALYARD_NO_SUBGROUPS  // For a second variant, in which each thread adds its own sums.
#define subgroupAdd(value) (value)
#define subgroupElect() true
#else
#extension GL_KHR_shader_subgroup_arithmetic : require
#endif

layout(constant_id = 0) const uint columns = 4096;  // A multiple of 16.
layout(constant_id = 1) const uint shift = 12;
layout(constant_id = 2) const uint rows_per_group = 4;  // A multiple of 4.
// Any size is right. One thread for each 16 columns is fastest: all loads are then issued at once.
layout(constant_id = 3) const uint group_size = 128;
layout(local_size_x = 128, local_size_x_id = 3) in;

layout(binding = 0) readonly buffer X { ivec4 x[]; };
layout(binding = 1) writeonly buffer Y { int y[]; };
layout(binding = 2) readonly buffer W { ivec4 w[]; };

const uint vectors_per_row = columns / 16;

shared int sums[rows_per_group];

int dot16(ivec4 a, ivec4 b) {
  return dotPacked4x8EXT(a.x, b.x) + dotPacked4x8EXT(a.y, b.y) + dotPacked4x8EXT(a.z, b.z) +
         dotPacked4x8EXT(a.w, b.w);
}

// Every loop has constant bounds, so that it is unrolled or gone after specialisation.
void main() {
  const uint thread = gl_LocalInvocationIndex;
  const uint first_row = gl_WorkGroupID.x * rows_per_group;
  for (uint first = 0; first < rows_per_group; first += group_size) {
    if (first + thread < rows_per_group) sums[first + thread] = 0;
  }
  barrier();

  // Every thread works on every row, so it does not matter how threads form subgroups.
  for (uint row = 0; row < rows_per_group; row += 4) {
    ivec4 sum = ivec4(0);
    for (uint first = 0; first < vectors_per_row; first += group_size) {
      const uint column = first + thread;
      if (vectors_per_row % group_size != 0 && column >= vectors_per_row) break;
      const ivec4 inputs = x[column];
      [[unroll]] for (uint i = 0; i < 4; ++i) {
        sum[i] += dot16(w[(first_row + row + i) * vectors_per_row + column], inputs);
      }
    }
    sum = subgroupAdd(sum);
    if (subgroupElect()) {
      [[unroll]] for (uint i = 0; i < 4; ++i) atomicAdd(sums[row + i], sum[i]);
    }
  }
  barrier();

  for (uint first = 0; first < rows_per_group; first += group_size * 4) {
    const uint row = first + thread * 4;
    if (row >= rows_per_group) break;
    const ivec4 sum = ivec4(sums[row], sums[row + 1], sums[row + 2], sums[row + 3]);
    const ivec4 bytes = clamp(sum >> shift, -127, 127) & 0xff;
    y[(first_row + row) / 4] = bytes.x | bytes.y << 8 | bytes.z << 16 | bytes.w << 24;
  }
}
