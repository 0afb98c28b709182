#version 450
#extension GL_GOOGLE_include_directive : require
// A point is {u, v, -, lod}.
#include "probe.glsl"
layout(binding = 2) uniform usampler2D image;

uvec4 look(vec4 at) { return textureLod(image, at.xy, at.w); }
