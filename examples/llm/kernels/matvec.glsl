// The product of an int8 matrix and a vector of floats, for a kernel to put its own ending on. With
// NORMALISE defined, the vector first goes through RMS normalisation.
//
// A group takes a few rows, and each thread the same 16 columns of all of them. A thread quantises
// its 16 inputs by itself, and normalisation is a factor that can be applied last, so the threads
// meet only once, to add up. Nothing depends on how they form subgroups.
#extension GL_EXT_control_flow_attributes : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#include <halyard/packed.glsl>
#include "matrix.glsl"

layout(constant_id = 1) const uint rows_per_group = 4;  // A multiple of 4, up to 2 * group_size.
layout(constant_id = 2) const uint group_size = 32;
layout(constant_id = 3) const uint max_subgroups = 32;  // In a group.
layout(local_size_x = 32, local_size_x_id = 2) in;

layout(binding = 2) readonly buffer Inputs { vec4 inputs[]; };
#ifdef NORMALISE
layout(constant_id = 4) const float epsilon = 1e-5;
layout(binding = 3) readonly buffer Gains { vec4 gains[]; };
shared float subgroup_squares[max_subgroups];
#endif

const uint quads = rows_per_group / 4;
shared vec4 subgroup_sums[max_subgroups][quads];

// The first threads of a group each end up with a pair of rows: 2 * pair() and the next.
bool has_pair() { return gl_LocalInvocationIndex < rows_per_group / 2; }
uint pair() { return gl_WorkGroupID.x * (rows_per_group / 2) + gl_LocalInvocationIndex; }

// 16 inputs, each as scale * (256 * high + low) in signed bytes. With one byte, a model's few large
// activations would drown their neighbours; the second costs no memory traffic.
struct Quantised {
  uvec4 high, low;
  float scale;
};

Quantised quantise(vec4 values[4]) {
  const vec4 most = max(max(abs(values[0]), abs(values[1])), max(abs(values[2]), abs(values[3])));
  Quantised result;
  result.scale = max(max(max(most.x, most.y), max(most.z, most.w)), 1e-20) / (127 * 256);
  [[unroll]] for (uint i = 0; i < 4; ++i) {
    const ivec4 steps = ivec4(roundEven(values[i] * (1 / result.scale)));
    result.high[i] = pack4xI8((steps + 128) >> 8);
    result.low[i] = pack4xI8(steps);
  }
  return result;
}

int dot16(uvec4 a, uvec4 b) {
  return dot4I8Packed(a.x, b.x) + dot4I8Packed(a.y, b.y) + dot4I8Packed(a.z, b.z) +
         dot4I8Packed(a.w, b.w);
}

// Every thread must call this. Those that have a pair get its two results.
vec2 multiply() {
  vec4 sums[quads];
  [[unroll]] for (uint quad = 0; quad < quads; ++quad) sums[quad] = vec4(0);
  float squares = 0;

  for (uint first = 0; first < chunks; first += group_size) {
    const uint chunk = first + gl_LocalInvocationIndex;
    if (chunks % group_size != 0 && chunk >= chunks) break;

    // The weights have furthest to come, so all of them are asked for first.
    uvec4 rows[rows_per_group];
    vec4 row_scales[quads];
    [[unroll]] for (uint row = 0; row < rows_per_group; ++row) {
      rows[row] = load_chunk(gl_WorkGroupID.x * rows_per_group + row, chunk);
    }
    [[unroll]] for (uint quad = 0; quad < quads; ++quad) {
      row_scales[quad] = load_scales(gl_WorkGroupID.x * quads + quad, chunk);
    }

    vec4 values[4];
    [[unroll]] for (uint i = 0; i < 4; ++i) {
      values[i] = inputs[chunk * 4 + i];
#ifdef NORMALISE
      squares += dot(values[i], values[i]);
      values[i] *= gains[chunk * 4 + i];
#endif
    }
    const Quantised x = quantise(values);

    [[unroll]] for (uint quad = 0; quad < quads; ++quad) {
      vec4 dots;
      [[unroll]] for (uint i = 0; i < 4; ++i) {
        dots[i] = 256 * dot16(rows[quad * 4 + i], x.high) + dot16(rows[quad * 4 + i], x.low);
      }
      sums[quad] += dots * row_scales[quad] * x.scale;
    }
  }

  [[unroll]] for (uint quad = 0; quad < quads; ++quad) sums[quad] = subgroupAdd(sums[quad]);
#ifdef NORMALISE
  squares = subgroupAdd(squares);
#endif
  if (subgroupElect()) {
    [[unroll]] for (uint quad = 0; quad < quads; ++quad) {
      subgroup_sums[gl_SubgroupID][quad] = sums[quad];
    }
#ifdef NORMALISE
    subgroup_squares[gl_SubgroupID] = squares;
#endif
  }
  barrier();
  if (!has_pair()) return vec2(0);

  vec4 total = vec4(0);
  squares = 0;
  [[unroll]] for (uint subgroup = 0; subgroup < max_subgroups; ++subgroup) {
    if (subgroup >= gl_NumSubgroups) break;
    total += subgroup_sums[subgroup][gl_LocalInvocationIndex / 2];
#ifdef NORMALISE
    squares += subgroup_squares[subgroup];
#endif
  }
#ifdef NORMALISE
  total *= inversesqrt(squares / columns + epsilon);
#endif
  return gl_LocalInvocationIndex % 2 == 0 ? total.xy : total.zw;
}
