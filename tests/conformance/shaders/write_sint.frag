#version 450
// Writes its push constants.
layout(push_constant) uniform Push { ivec4 value; };
layout(location = 0) out ivec4 result;

void main() { result = value; }
