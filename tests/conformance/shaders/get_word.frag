#version 450
// Shows the first word as a colour.
layout(binding = 0) readonly buffer Words { uint words[2]; };
layout(location = 0) out vec4 result;

void main() { result = unpackUnorm4x8(words[0]); }
