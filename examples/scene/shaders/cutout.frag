#version 450
// For the shadow map: light passes through a pattern's holes.
#include "patterns.glsl"
#include "object.glsl"

layout(location = 2) in vec2 pattern_uv;

void main() {
  if (texture(PATTERN, pattern_uv).a < 0.5) discard;
}
