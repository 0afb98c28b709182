#version 450
// From light to what a screen can show. The sRGB target does the encoding.
#include "view.glsl"

layout(binding = 1) uniform sampler2D scene;
layout(binding = 2) uniform sampler2D bloom;

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main() {
  vec3 light = mix(texture(scene, uv).rgb, texture(bloom, uv).rgb, 0.16);
  light *= view.exposure * (1.0 - 0.7 * dot(uv - 0.5, uv - 0.5));
  // Narkowicz's fit of the ACES curve.
  color = vec4(light * (2.51 * light + 0.03) / (light * (2.43 * light + 0.59) + 0.14), 1);
}
