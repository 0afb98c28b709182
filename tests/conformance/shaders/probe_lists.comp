#version 450
#extension GL_GOOGLE_include_directive : require
// The red of elements of arrays of textures, of samplers and of both combined.
#include "probe.glsl"
layout(binding = 2) uniform texture2D images[3];
layout(binding = 3) uniform sampler samplers[2];
layout(binding = 4) uniform sampler2D combined[2];

uvec4 look(vec4 at) {
  return floatBitsToUint(vec4(textureLod(sampler2D(images[0], samplers[1]), at.xy, 0).r,
                              textureLod(sampler2D(images[2], samplers[0]), at.xy, 0).r,
                              textureLod(combined[0], at.xy, 0).r,
                              textureLod(combined[1], at.xy, 0).r));
}
