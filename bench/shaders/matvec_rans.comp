#version 450
// matvec_int8.comp for entropy-coded weights; workloads/rans.hpp gives the format. A group decodes
// one block, and a thread one stream.
#extension GL_EXT_control_flow_attributes : require
#extension GL_EXT_integer_dot_product : require

layout(constant_id = 0) const uint shift = 7;
layout(constant_id = 1) const uint rows_per_group = 8;  // A multiple of 4.
layout(constant_id = 2) const uint group_size = 256;    // A power of two, up to 1,024.
layout(local_size_x = 256, local_size_x_id = 2) in;

layout(binding = 0) readonly buffer X { ivec4 x[]; };
layout(binding = 1) writeonly buffer Y { int y[]; };
layout(binding = 2) readonly buffer Blocks { uvec4 blocks[]; };
layout(binding = 3) readonly buffer Starts { uint starts[]; };
layout(binding = 4) readonly buffer Table { uvec4 table[]; };

const uint stream_words = 20;

shared uint slots[4096];
// Decoding from the buffer would wait for memory at every refill; a copy has all loads in flight.
shared uint block[stream_words * group_size];
shared int sums[rows_per_group];

uint state;
uint taken = 2;  // 16-bit units of the stream.

// The two weights are in the low half. There is no branch, as some thread always needs a refill.
uint decode_pair() {
  const uint word = block[taken / 2 * group_size + gl_LocalInvocationIndex];
  const uint next = word >> taken % 2 * 16 & 0xffff;
  const uint slot = slots[state & 4095];
  state = (slot >> 16 & 0xff) * (state >> 12) + (slot >> 24);
  const bool low = state < 0x10000;
  state = mix(state, state << 16 | next, low);
  taken += uint(low);
  return slot;
}

int dot4(int inputs) {
  const uint first = decode_pair();
  const uint second = decode_pair();
  return dotPacked4x8EXT(int(first & 0xffff | second << 16), inputs);
}

void main() {
  const uint thread = gl_LocalInvocationIndex;
  const uint start = starts[gl_WorkGroupID.x], last = starts[gl_WorkGroupID.x + 1] - 1;
  [[unroll]] for (uint first = 0; first < 1024; first += group_size) {
    const uvec4 words = table[first + thread];
    [[unroll]] for (uint k = 0; k < 4; ++k) slots[(first + thread) * 4 + k] = words[k];
  }
  [[unroll]] for (uint i = 0; i < stream_words / 4; ++i) {
    const uint at = i * group_size + thread;
    const uvec4 words = blocks[min(start + at, last)];
    [[unroll]] for (uint k = 0; k < 4; ++k) block[at * 4 + k] = words[k];
  }
  if (thread < rows_per_group) sums[thread] = 0;
  barrier();

  state = block[thread];
  int sum = 0;
  [[unroll]] for (uint i = 0; i < 8; ++i) {
    const ivec4 inputs = x[(i * group_size + thread) / rows_per_group];
    [[unroll]] for (uint k = 0; k < 4; ++k) sum += dot4(inputs[k]);
  }
  atomicAdd(sums[thread % rows_per_group], sum);
  barrier();

  const uint row = thread * 4;
  if (row >= rows_per_group) return;
  const ivec4 total = ivec4(sums[row], sums[row + 1], sums[row + 2], sums[row + 3]);
  const ivec4 bytes = clamp(total >> shift, -127, 127) & 0xff;
  y[(gl_WorkGroupID.x * rows_per_group + row) / 4] =
      bytes.x | bytes.y << 8 | bytes.z << 16 | bytes.w << 24;
}
