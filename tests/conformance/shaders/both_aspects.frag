#version 450
// Shows a pixel's depth as red and its stencil as green.
layout(binding = 0) uniform sampler2D depth;
layout(binding = 1) uniform usampler2D stencil;
layout(location = 0) out vec4 result;

void main() {
  ivec2 at = ivec2(gl_FragCoord.xy);
  result = vec4(texelFetch(depth, at, 0).r, texelFetch(stencil, at, 0).r, 0, 1);
}
