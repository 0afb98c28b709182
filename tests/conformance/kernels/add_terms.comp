#version 450
// Updates words in place from a uniform block.
layout(local_size_x = 64) in;
layout(binding = 0) uniform Terms { uvec4 terms; };
layout(binding = 1) buffer State { uint state[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  if (i < state.length()) state[i] = state[i] * 5 + terms[i % 4];
}
