#version 450
// Covers the viewport. It uses b0, and only declares the t0 and s0 of register_ts.frag.
layout(binding = 0) uniform texture2D image;
layout(binding = 0) uniform sampler how;
layout(binding = 0) uniform Where { vec4 at; };
layout(location = 0) out vec2 uv;

void main() {
  uv = at.xy;
  gl_Position = vec4(2 * (gl_VertexIndex & 2) - 1, 1 - 2 * (gl_VertexIndex << 1 & 2), 0.5, 1);
}
