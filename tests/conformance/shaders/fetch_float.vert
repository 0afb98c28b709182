#version 450
// A point in the middle of the viewport, with the bits of its attribute.
layout(location = 2) in vec4 value;
layout(location = 0) flat out uvec4 bits;

void main() {
  gl_Position = vec4(0, 0, 0, 1);
  gl_PointSize = 1;
  bits = floatBitsToUint(value);
}
