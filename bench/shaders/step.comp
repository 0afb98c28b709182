#version 450
// One link of a chain. No two salts commute, so a result shows the order that the links ran in.

layout(constant_id = 0) const uint salt = 1;
layout(constant_id = 1) const uint rounds = 1;
layout(local_size_x = 256) in;

layout(binding = 0) readonly buffer Source { uint source[]; };
layout(binding = 1) writeonly buffer Result { uint result[]; };

void main() {
  uint value = source[gl_GlobalInvocationID.x];
  for (uint i = 0; i < rounds; ++i) value = (value ^ value >> 15) * 0x2c1b3c6du + salt;
  result[gl_GlobalInvocationID.x] = value;
}
