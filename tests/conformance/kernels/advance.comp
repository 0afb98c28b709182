#version 450
// Updates words in place. Two steps with different salts do not commute, so order shows.
layout(local_size_x = 64) in;
layout(binding = 0) buffer State { uint state[]; };
layout(push_constant) uniform Push { uint salt; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  if (i < state.length()) state[i] = state[i] * 3 + salt;
}
