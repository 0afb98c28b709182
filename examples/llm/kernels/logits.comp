#version 460
// Normalises, and scores each token of the vocabulary, or of a part of it.
#define NORMALISE
#include "matvec.glsl"

layout(binding = 4) writeonly buffer Logits { vec2 logits[]; };
layout(push_constant) uniform Part { uint first_row; uint rows; };

void main() {
  const vec2 y = multiply();
  // Rows that only pad the matrix must never be chosen.
  const bvec2 real = lessThan(2 * pair() + uvec2(0, 1), uvec2(rows));
  if (has_pair()) logits[first_row / 2 + pair()] = mix(vec2(-1e30), y, real);
}
