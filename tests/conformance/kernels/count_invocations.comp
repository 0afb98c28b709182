#version 450
// Reports the shape of its dispatch.
layout(local_size_x = 2, local_size_y = 1, local_size_x_id = 0, local_size_y_id = 1) in;
layout(binding = 0) buffer Report { uint invocations, x, y, z; };

void main() {
  if (atomicAdd(invocations, 1) != 0) return;
  x = gl_NumWorkGroups.x;
  y = gl_NumWorkGroups.y;
  z = gl_NumWorkGroups.z;
}
