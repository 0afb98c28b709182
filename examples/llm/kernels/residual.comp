#version 460
// Adds a projection to the residual stream. It ends both the attention and the feed-forward block.
#include "matvec.glsl"

layout(binding = 3) buffer Stream { vec2 stream[]; };

void main() {
  const vec2 before = has_pair() ? stream[pair()] : vec2(0);
  const vec2 y = multiply();
  if (has_pair()) stream[pair()] = before + y;
}
