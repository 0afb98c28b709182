#version 450
#extension GL_GOOGLE_include_directive : require
// A point is {u, v} and a pixel's width and height there.
#include "probe.glsl"
layout(binding = 2) uniform sampler2D image;

uvec4 look(vec4 at) {
  return floatBitsToUint(textureGrad(image, at.xy, vec2(at.z, 0), vec2(0, at.w)));
}
