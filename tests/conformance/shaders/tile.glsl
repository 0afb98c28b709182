// For a mesh shader that covers one pixel of a target of 4 by 4, counter-clockwise.
layout(local_size_x = 1) in;
layout(triangles, max_vertices = 4, max_primitives = 2) out;
layout(location = 0) out vec4 color[];

void emit_tile(uvec2 pixel, vec4 tint) {
  SetMeshOutputsEXT(4, 2);
  for (uint i = 0; i < 4; ++i) {
    vec2 corner = vec2(pixel + uvec2(i & 1, 1 - i / 2));
    gl_MeshVerticesEXT[i].gl_Position = vec4(corner.x / 2 - 1, 1 - corner.y / 2, 0.5, 1);
    color[i] = tint;
  }
  gl_PrimitiveTriangleIndicesEXT[0] = uvec3(0, 1, 2);
  gl_PrimitiveTriangleIndicesEXT[1] = uvec3(2, 1, 3);
}
