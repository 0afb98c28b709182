#version 450
// `advance`, on a part of what is bound.
layout(local_size_x = 64) in;
layout(binding = 0) buffer State { uint state[]; };
layout(push_constant) uniform Push { uint first, count, salt; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  if (i < count) state[first + i] = state[first + i] * 3 + salt;
}
