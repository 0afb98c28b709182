#version 450

layout(local_size_x = 64) in;
layout(push_constant) uniform Push { float factor; };
layout(binding = 0) readonly buffer Source { float source[]; };
layout(binding = 1) writeonly buffer Target { float target[]; };

void main() {
  const uint i = gl_GlobalInvocationID.x;
  if (i < target.length()) target[i] = source[i] * factor;
}
