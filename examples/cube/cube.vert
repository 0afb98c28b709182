#version 450
layout(push_constant) uniform Turn { float yaw; float pitch; };
layout(location = 0) in vec3 position;
layout(location = 0) out vec3 on_cube;

mat2 rotation(float angle) { return mat2(cos(angle), sin(angle), -sin(angle), cos(angle)); }

void main() {
  on_cube = position;
  vec3 turned = position;
  turned.xz = rotation(yaw) * turned.xz;
  turned.yz = rotation(pitch) * turned.yz;
  // The eye is at z = 6, and the near plane 1 in front of it.
  float ahead = 6 - turned.z;
  gl_Position = vec4(3 * turned.xy, ahead - 1, ahead);
}
