#version 450
#extension GL_GOOGLE_include_directive : require
// A point is a direction and a lod.
#include "probe.glsl"
layout(binding = 2) uniform samplerCube image;

uvec4 look(vec4 at) { return floatBitsToUint(textureLod(image, at.xyz, at.w)); }
