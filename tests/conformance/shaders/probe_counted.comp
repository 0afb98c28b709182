#version 450
#extension GL_GOOGLE_include_directive : require
// The last element of an array whose size is a constant.
#include "probe.glsl"
layout(constant_id = 0) const int count = 1;
layout(binding = 2) uniform sampler2D images[count + 1];

uvec4 look(vec4 at) { return floatBitsToUint(textureLod(images[count], at.xy, 0)); }
