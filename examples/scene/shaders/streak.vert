#version 450
// An ember, as a quad that faces the eye and is drawn out along its path. The buffer that
// embers.comp wrote is read as vertex attributes, one set for each instance.
#include "noise.glsl"
#include "view.glsl"

layout(location = 0) in vec4 position_and_life;
layout(location = 1) in vec3 velocity;

layout(location = 0) out vec2 corner;
layout(location = 1) out vec3 light;

void main() {
  corner = 2.0 * vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) - 1.0;
  float life = position_and_life.w;
  float size = pow(random(uint(gl_InstanceIndex) + 99u), 8.0);
  light = mix(vec3(1.0, 0.08, 0.01), vec3(1.0, 0.33, 0.05), life) * (1.6 + 16.0 * size) *
          smoothstep(0.0, 0.4, life);

  vec4 centre = view.world_to_clip * vec4(position_and_life.xyz, 1);
  vec2 path = (view.world_to_clip * vec4(velocity, 0)).xy / view.zoom + 1e-4;
  vec2 along = normalize(path), across = vec2(-along.y, along.x);
  float radius = 0.009 + 0.012 * size;
  vec2 offset = corner.x * (radius * along + 0.018 * path) + corner.y * radius * across;
  gl_Position = centre + vec4(offset * view.zoom, 0, 0);
}
