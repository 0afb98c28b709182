// One object and its material. `ObjectConstants` in renderer.cpp has the same layout.
layout(push_constant) uniform Object {
  mat4 to_world;
  vec3 color;
  float opacity;
  float metal;
  float roughness;
  float glow;
  float polish;
  float spin;
  float flutter;
  float repeats;
  int shading;
  int pattern;
} object;

const int kLit = 0, kToon = 1, kInk = 2, kHologram = 3;  // `Shading` in materials.hpp
