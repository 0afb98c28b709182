#version 450
layout(local_size_x = 4, local_size_x_id = 0) in;
layout(constant_id = 1) const uint offset = 0;
layout(push_constant) uniform Push { uint factor; };
layout(binding = 0) readonly buffer Source { uint items[]; } source;
layout(binding = 1) writeonly buffer Target { uint target[]; };

void main() {
  const uint i = gl_GlobalInvocationID.x;
  target[i] = source.items[i] * factor + offset;
}
