#version 450
// Writes its push constants.
layout(push_constant) uniform Push { uvec4 value; };
layout(location = 0) out uvec4 result;

void main() { result = value; }
