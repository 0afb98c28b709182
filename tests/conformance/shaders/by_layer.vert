#version 450
#extension GL_ARB_shader_viewport_layer_array : require
// Covers the layer with the instance's number in red, green or blue.
layout(location = 0) out vec4 color;

void main() {
  gl_Position = vec4(2 * (gl_VertexIndex & 2) - 1, 4 * (gl_VertexIndex & 1) - 1, 0.25, 1);
  gl_Layer = gl_InstanceIndex;
  color = vec4(equal(ivec3(gl_InstanceIndex), ivec3(0, 1, 2)), 1);
}
