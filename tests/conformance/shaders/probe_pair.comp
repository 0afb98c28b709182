#version 450
#extension GL_GOOGLE_include_directive : require
// The red of two textures, and of the first through a second sampler.
#include "probe.glsl"
layout(binding = 2) uniform texture2D first;
layout(binding = 3) uniform texture2D second;
layout(set = 1, binding = 0) uniform texture2D unused;
layout(set = 1, binding = 1) uniform sampler usual;
layout(set = 1, binding = 2) uniform sampler other;

uvec4 look(vec4 at) {
  return floatBitsToUint(vec4(textureLod(sampler2D(first, usual), at.xy, 0).r,
                              textureLod(sampler2D(second, usual), at.xy, 0).r,
                              textureLod(sampler2D(first, other), at.xy, 0).r, 0));
}
