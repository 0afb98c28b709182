#version 450
#extension GL_GOOGLE_include_directive : require
// A point is {u, v, reference, lod}.
#include "probe.glsl"
layout(binding = 2) uniform sampler2DShadow image;

uvec4 look(vec4 at) { return floatBitsToUint(vec4(textureLod(image, at.xyz, at.w))); }
