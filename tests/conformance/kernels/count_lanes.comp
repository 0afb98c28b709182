#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
// Reports how many invocations really share a subgroup.
layout(local_size_x = 128, local_size_x_id = 0) in;
layout(binding = 0) writeonly buffer Report { uint lanes; };

void main() {
  uint sum = subgroupAdd(1);
  if (gl_LocalInvocationIndex == 0) lanes = sum;
}
