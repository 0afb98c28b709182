#version 450
// Passes its attributes on.
layout(location = 0) in vec4 position;
layout(location = 1) in vec4 tint;
layout(location = 0) out vec4 color;

void main() {
  gl_Position = position;
  gl_PointSize = 1;
  color = tint;
}
