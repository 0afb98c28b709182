#version 450
// Gives the colour, and fixed weights to blend it by.
layout(location = 0) in vec4 color;
layout(location = 0, index = 0) out vec4 first;
layout(location = 0, index = 1) out vec4 second;

void main() {
  first = color;
  second = vec4(1, 0.6, 0, 0.2);
}
