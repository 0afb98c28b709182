#version 460
// Normalises, and gives silu(gate x) * (up x). The two matrices' rows alternate.
#define NORMALISE
#include "matvec.glsl"

layout(binding = 4) writeonly buffer Hidden { float hidden[]; };

void main() {
  const vec2 y = multiply();
  if (has_pair()) hidden[pair()] = y.x / (1 + exp(min(-y.x, 80))) * y.y;
}
