#version 460
// softmax(q K) V over the cache, with a group for each head.
//
// A group goes through the cache in tiles of one position for each thread, which scores it. Then
// the threads form teams, with a member for each slice of a value. Each team keeps a running
// softmax of its share of the positions, and the teams' results are merged at the end.
#extension GL_EXT_control_flow_attributes : require
#include "cache.glsl"
#include "sequence.glsl"

// A multiple of `slices` that divides `capacity`.
layout(constant_id = 0) const uint group_size = 128;
layout(local_size_x = 128, local_size_x_id = 0) in;

layout(binding = 0) readonly buffer Queries { vec4 queries[]; };
layout(binding = 1) readonly buffer Keys { uvec4 keys[]; };
layout(binding = 2) readonly buffer Values { uvec4 values[]; };
layout(binding = 3) writeonly buffer Attended { float attended[]; };

const uint teams = group_size / slices;
const float masked = -1e30;

shared float scores[group_size];
shared vec2 team_softmax[teams];  // The highest score, and the sum of weights relative to it.
shared vec4 team_sums[teams][slices * 2];

vec4 from_halves(uvec2 bits) { return vec4(unpackHalf2x16(bits.x), unpackHalf2x16(bits.y)); }

void main() {
  const uint thread = gl_LocalInvocationIndex, team = thread / slices, slice = thread % slices;
  const uint head = gl_WorkGroupID.x, kv_head = head / (heads / kv_heads);
  const uint last = sequence.position;

  float highest = masked / 2, total = 0;  // Above `masked`, whose weight is then always zero.
  vec4 low = vec4(0), high = vec4(0);
  uint first = 0;
  do {
    // A whole tile is read and then masked, so that the first one need not wait for `last`.
    uvec4 key[slices], value[slices];
    [[unroll]] for (uint i = 0; i < slices; ++i) {
      key[i] = keys[key_slice(kv_head, first + thread, i)];
      value[i] = values[value_slice(kv_head, first + i * teams + team, slice)];
    }
    vec4 products = vec4(0);
    [[unroll]] for (uint i = 0; i < slices; ++i) {
      products += from_halves(key[i].xy) * queries[(head * slices + i) * 2];
      products += from_halves(key[i].zw) * queries[(head * slices + i) * 2 + 1];
    }
    if (first != 0) barrier();
    scores[thread] = first + thread <= last ? dot(products, vec4(1)) : masked;
    barrier();

    const float before = highest;
    [[unroll]] for (uint i = 0; i < slices; ++i) highest = max(highest, scores[i * teams + team]);
    const float shrink = exp(before - highest);
    total *= shrink;
    low *= shrink;
    high *= shrink;
    [[unroll]] for (uint i = 0; i < slices; ++i) {
      const float weight = exp(scores[i * teams + team] - highest);
      total += weight;
      low += weight * from_halves(value[i].xy);
      high += weight * from_halves(value[i].zw);
    }
    first += group_size;
  } while (first <= last);

  if (slice == 0) team_softmax[team] = vec2(highest, total);
  team_sums[team][slice * 2] = low;
  team_sums[team][slice * 2 + 1] = high;
  barrier();

  for (uint i = thread; i < head_size; i += group_size) {
    [[unroll]] for (uint t = 0; t < teams; ++t) highest = max(highest, team_softmax[t].x);
    vec2 merged = vec2(0);
    [[unroll]] for (uint t = 0; t < teams; ++t) {
      const float weight = exp(team_softmax[t].x - highest);
      merged += weight * vec2(team_sums[t][i / 4][i % 4], team_softmax[t].y);
    }
    attended[head * head_size + i] = merged.x / merged.y;
  }
}
