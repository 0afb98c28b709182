#version 460
// Neither buffer says whether it is read or written, and one is declared twice.
layout(local_size_x = 64) in;

layout(binding = 0) buffer Source { uint source[]; };
layout(binding = 0) buffer SignedSource { int signed_source[]; };
layout(binding = 1) buffer Result { uint result[]; };

uint twice(uint i) { return source[i] + signed_source[i]; }

void main() {
  const uint i = gl_GlobalInvocationID.x;
  if (i < result.length()) result[i] = twice(i);
}
