#version 450
// For the shadow map: light passes through a pattern's holes.

layout(binding = 1) uniform sampler2D pattern;

layout(location = 2) in vec2 pattern_uv;

void main() {
  if (texture(pattern, pattern_uv).a < 0.5) discard;
}
