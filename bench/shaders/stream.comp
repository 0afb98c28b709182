#version 450
// Reads memory as fast as the device can: each group sums one contiguous block.
#extension GL_EXT_control_flow_attributes : require
#extension GL_KHR_shader_subgroup_arithmetic : require

layout(constant_id = 0) const uint loads = 8;  // Of 16 bytes, by each thread.
layout(local_size_x = 256) in;

layout(binding = 0) readonly buffer Source { uvec4 source[]; };
layout(binding = 1) writeonly buffer Sums { uint sums[]; };

shared uint total;

void main() {
  const uint thread = gl_LocalInvocationIndex;
  if (thread == 0) total = 0;
  barrier();

  uvec4 lanes = uvec4(0);
  [[unroll]] for (uint i = 0; i < loads; ++i) {
    lanes += source[(gl_WorkGroupID.x * loads + i) * gl_WorkGroupSize.x + thread];
  }
  const uint sum = subgroupAdd(lanes.x + lanes.y + lanes.z + lanes.w);
  if (subgroupElect()) atomicAdd(total, sum);
  barrier();
  if (thread == 0) sums[gl_WorkGroupID.x] = total;
}
