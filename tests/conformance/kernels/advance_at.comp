#version 450
#extension GL_EXT_buffer_reference : require
// `advance`, through a buffer address.
layout(local_size_x = 64) in;
layout(buffer_reference, buffer_reference_align = 4) buffer State { uint words[]; };
layout(push_constant) uniform Push { State state; uint count, salt; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  if (i < count) state.words[i] = state.words[i] * 3 + salt;
}
