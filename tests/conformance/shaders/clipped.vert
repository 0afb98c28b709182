#version 450
// Covers the viewport, less its left half and its bottom quarter.
out gl_PerVertex { vec4 gl_Position; float gl_ClipDistance[2]; };
layout(location = 0) out vec4 color;

void main() {
  vec2 at = vec2(gl_VertexIndex == 1 ? 3 : -1, gl_VertexIndex == 2 ? 3 : -1);
  gl_Position = vec4(at, 0, 1);
  gl_ClipDistance[0] = at.x;
  gl_ClipDistance[1] = at.y + 0.5;
  color = vec4(1);
}
