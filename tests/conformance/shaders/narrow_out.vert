#version 450
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
// Covers the viewport, and passes its input on in 16 bits.
layout(location = 0) in f16vec4 tint;
layout(location = 0) out f16vec4 color;

void main() {
  gl_Position = vec4(2 * (gl_VertexIndex & 2) - 1, 2 * (gl_VertexIndex << 1 & 2) - 1, 0.5, 1);
  color = tint;
}
