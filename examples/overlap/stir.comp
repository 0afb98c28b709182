#version 450
// Work whose cost is chosen by a push constant.

layout(local_size_x = 256) in;
layout(push_constant) uniform Push { uint rounds; };
layout(binding = 0) buffer Values { uint values[]; };

void main() {
  uint value = values[gl_GlobalInvocationID.x];
  for (uint i = 0; i < rounds; ++i) value = (value ^ value >> 15) * 0x2c1b3c6du + 1;
  values[gl_GlobalInvocationID.x] = value;
}
