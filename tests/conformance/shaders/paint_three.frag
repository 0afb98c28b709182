#version 450
// Writes the colour, the colour with its channels rotated, and the pixel's coordinates.
layout(location = 0) in vec4 color;
layout(location = 0) out vec4 same;
layout(location = 1) out vec4 rotated;
layout(location = 2) out uint place;

void main() {
  same = color;
  rotated = color.brga;
  place = uint(gl_FragCoord.y) * 10 + uint(gl_FragCoord.x);
}
