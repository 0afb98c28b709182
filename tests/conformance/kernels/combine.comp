#version 450
// Reads two ranges, repeating each as needed, and writes a third.
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer Left { uint left[]; };
layout(binding = 1) readonly buffer Right { uint right[]; };
layout(binding = 2) writeonly buffer Result { uint result[]; };
layout(push_constant) uniform Push { uint salt; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  if (i >= result.length()) return;
  result[i] = left[i % uint(left.length())] * 31 + right[i % uint(right.length())] + salt;
}
