#version 450
layout(location = 0) in vec2 position;
layout(location = 0) out vec2 at;

void main() {
  at = vec2(0.5, -0.5) * position + 0.5;
  gl_Position = vec4(position, 0.5, 1);
}
