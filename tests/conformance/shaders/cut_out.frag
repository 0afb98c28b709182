#version 450
// Leaves the first column out, and gives the others the colour's red as their depth.
layout(location = 0) in vec4 color;
layout(location = 0) out vec4 result;

void main() {
  if (gl_FragCoord.x < 1) discard;
  gl_FragDepth = color.r;
  result = color;
}
