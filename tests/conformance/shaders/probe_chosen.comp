#version 450
#extension GL_GOOGLE_include_directive : require
// A point is {u, v, element, -}.
#include "probe.glsl"
layout(binding = 2) uniform sampler2D images[3];

uvec4 look(vec4 at) { return floatBitsToUint(textureLod(images[int(at.z)], at.xy, 0)); }
