#version 450

layout(push_constant) uniform Display { vec2 size; };  // In Dear ImGui's units.

layout(location = 0) in vec2 position;
layout(location = 1) in vec2 uv;
layout(location = 2) in vec4 srgb;

layout(location = 0) out vec2 atlas_uv;
layout(location = 1) out vec4 tint;

void main() {
  atlas_uv = uv;
  tint = vec4(pow(srgb.rgb, vec3(2.2)), srgb.a);
  gl_Position = vec4((2.0 * position / size - 1.0) * vec2(1, -1), 0, 1);
}
