#version 450
// As add_terms, with its bindings in sets 1 and 3 and nothing in the others.
layout(local_size_x = 64) in;
layout(set = 1, binding = 5) uniform Terms { uvec4 terms; };
layout(set = 3, binding = 2) buffer State { uint state[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  if (i < state.length()) state[i] = state[i] * 5 + terms[i % 4];
}
