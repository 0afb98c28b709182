#version 450
// Writes its push constants.
layout(push_constant) uniform Push { vec4 value; };
layout(location = 0) out vec4 result;

void main() { result = value; }
