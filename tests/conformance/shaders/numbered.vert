#version 450
// Each three vertices cover the viewport, and each gives its own number.
layout(location = 0) flat out uvec4 bits;

void main() {
  int corner = gl_VertexIndex % 3;
  gl_Position = vec4(corner == 1 ? 3 : -1, corner == 2 ? 3 : -1, 0, 1);
  bits = uvec4(gl_VertexIndex);
}
