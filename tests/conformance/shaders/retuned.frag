#version 450
// Reports the constants of both stages.
layout(constant_id = 0) const int level = 1;
layout(constant_id = 7) const float blue = 3;
layout(location = 0) flat in int first;
layout(location = 0) out vec4 result;

void main() { result = vec4(first, level, blue, 0) / 255; }
