#version 450
// Covers the viewport. It shares `level` with `retuned`.
layout(constant_id = 0) const int level = 1;
layout(constant_id = 1) const bool doubled = false;
layout(location = 0) flat out int first;

void main() {
  gl_Position = vec4(2 * (gl_VertexIndex & 2) - 1, 2 * (gl_VertexIndex << 1 & 2) - 1, 0, 1);
  first = doubled ? 2 * level : level;
}
