#version 450
// Reverses words through workgroup memory whose size is a specialisation constant.
layout(local_size_x = 32) in;
layout(constant_id = 0) const uint words = 32;
layout(binding = 0) buffer State { uint state[]; };
shared uint scratch[words];

void main() {
  for (uint i = gl_LocalInvocationIndex; i < words; i += 32) scratch[i] = state[i];
  barrier();
  for (uint i = gl_LocalInvocationIndex; i < words; i += 32) state[i] = scratch[words - 1 - i];
}
