#version 450
#extension GL_GOOGLE_include_directive : require
// A point is {x, y, sample, -}.
#include "probe.glsl"
layout(binding = 2) uniform sampler2DMS image;

uvec4 look(vec4 at) { return floatBitsToUint(texelFetch(image, ivec2(at.xy), int(at.z))); }
