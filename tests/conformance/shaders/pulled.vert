#version 450
#extension GL_EXT_buffer_reference : require
// `plain`, with its vertices at an address.
layout(buffer_reference) readonly buffer Vertices { vec4 halves[]; };
layout(push_constant) uniform Push { Vertices vertices; };
layout(location = 0) out vec4 color;

void main() {
  gl_Position = vertices.halves[2 * gl_VertexIndex];
  gl_PointSize = 1;
  color = vertices.halves[2 * gl_VertexIndex + 1];
}
