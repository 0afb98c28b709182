#version 450
// A point for each instance, placed by its matrix and coloured by a texel.
layout(binding = 0) uniform sampler2D colors;
layout(location = 3) in mat4 model;
layout(location = 0) out vec4 color;

void main() {
  gl_Position = model * vec4(1, 2, 0, 1);
  gl_PointSize = 1;
  color = texelFetch(colors, ivec2(gl_InstanceIndex, 0), 0);
}
