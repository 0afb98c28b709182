#version 450
#extension GL_GOOGLE_include_directive : require
// A point is {u, -, -, lod}.
#include "probe.glsl"
layout(binding = 2) uniform sampler1D image;

uvec4 look(vec4 at) { return floatBitsToUint(textureLod(image, at.x, at.w)); }
