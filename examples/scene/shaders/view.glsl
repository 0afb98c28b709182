// A point of view and the moment that it sees. `View` in renderer.cpp has the same layout.
layout(binding = 0) uniform View {
  mat4 world_to_clip;
  mat4 clip_to_world;
  mat4 world_to_shadow;
  vec3 eye;
  float time;
  vec3 sun;  // The direction towards it.
  float time_step;
  vec2 zoom;  // From lengths across the view to clip space.
  float exposure;
} view;

// Clip space has Y up, and textures have row 0 on top.
vec2 clip_to_uv(vec2 clip) { return clip * vec2(0.5, -0.5) + 0.5; }
