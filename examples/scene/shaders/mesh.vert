#version 450
#include "object.glsl"
#include "view.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;

layout(location = 0) out vec3 world_position;
layout(location = 1) out vec3 world_normal;
layout(location = 2) out vec2 pattern_uv;
layout(location = 3) out vec4 clip_position;

void main() {
  // Motion comes from the time, so the draws never change and can be replayed.
  float angle = object.spin * view.time;
  mat3 turn = mat3(cos(angle), 0, -sin(angle), 0, 1, 0, sin(angle), 0, cos(angle));
  world_position = (object.to_world * vec4(turn * position, 1)).xyz;
  world_normal = mat3(object.to_world) * (turn * normal);
  float gust = sin(3.0 * view.time + 2.3 * world_position.x + 4.0 * position.y);
  world_position += object.flutter * position.y * gust * normalize(world_normal);

  pattern_uv = uv * object.repeats;
  clip_position = view.world_to_clip * vec4(world_position, 1);
  gl_Position = clip_position;
}
