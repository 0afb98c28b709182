#version 450
// A point on a target of 4 by 4. It is green if its column is the vertex's number and its row the
// instance's, and red otherwise.
layout(location = 0) in uint column;
layout(location = 1) in uint row;
layout(location = 0) out vec4 color;

void main() {
  gl_Position = vec4((column + 0.5) / 2 - 1, 1 - (row + 0.5) / 2, 0, 1);
  gl_PointSize = 1;
  bool numbered = column == gl_VertexIndex && row == gl_InstanceIndex;
  color = numbered ? vec4(0, 1, 0, 1) : vec4(1, 0, 0, 1);
}
