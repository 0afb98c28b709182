#version 450

layout(set = 0, binding = 0) uniform Paint { float brightness; };
layout(location = 0) out float color;

void main() { color = brightness; }
