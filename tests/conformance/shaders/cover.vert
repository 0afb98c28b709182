#version 450
// One triangle over the whole viewport, with coordinates from (0, 0) at its top left.
layout(location = 0) out vec2 uv;

void main() {
  uv = vec2(gl_VertexIndex & 2, gl_VertexIndex << 1 & 2);
  gl_Position = vec4(2 * uv.x - 1, 1 - 2 * uv.y, 0.5, 1);
}
