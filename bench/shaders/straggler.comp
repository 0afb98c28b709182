#version 450
// Every invocation returns at once but one, which works on for long.

layout(constant_id = 0) const uint straggler = 0;
layout(constant_id = 1) const uint rounds = 1;
layout(local_size_x = 256) in;

layout(binding = 0) readonly buffer Source { uint seed; };
layout(binding = 1) writeonly buffer Result { uint result; };

void main() {
  if (gl_GlobalInvocationID.x != straggler) return;
  uint value = seed;
  for (uint i = 0; i < rounds; ++i) value = (value ^ value >> 15) * 0x2c1b3c6du + i;
  result = value;
}
