#version 450
// Green in front and red behind.
layout(location = 0) out vec4 result;

void main() { result = gl_FrontFacing ? vec4(0, 1, 0, 1) : vec4(1, 0, 0, 1); }
