#version 450
// One invocation works for a while and then reads the device's clock. The others return at once.
#extension GL_EXT_shader_realtime_clock : require
layout(local_size_x = 64) in;
layout(binding = 0) buffer State { uvec2 ended[4]; uint churned; };
layout(push_constant) uniform Push { uint slot, chosen, steps; };

void main() {
  if (gl_GlobalInvocationID.x != chosen) return;
  // Reading memory each time keeps the steps from being folded, or moved past the clock.
  for (uint i = 0; i < steps; ++i) atomicAdd(churned, 1);
  memoryBarrierBuffer();
  ended[slot] = clockRealtime2x32EXT();
}
