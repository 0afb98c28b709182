#version 450
#extension GL_EXT_multiview : require
// Covers each view in red, green or blue.
layout(location = 0) out vec4 color;

void main() {
  gl_Position = vec4(2 * (gl_VertexIndex & 2) - 1, 4 * (gl_VertexIndex & 1) - 1, 0.25, 1);
  color = vec4(equal(ivec3(gl_ViewIndex), ivec3(0, 1, 2)), 1);
}
