#version 450
// A rectangle as two triangles, counter-clockwise unless it is mirrored.
layout(push_constant) uniform Quad {
  vec4 box;  // Left, top, right and bottom, in clip space.
  vec4 color;
  float depth;
  float slope;  // Added to the depth at the right edge.
} quad;
layout(location = 0) out vec4 color;

void main() {
  bool right = (0x32 >> gl_VertexIndex & 1) != 0;
  bool top = (0x2C >> gl_VertexIndex & 1) != 0;
  gl_Position = vec4(right ? quad.box.z : quad.box.x, top ? quad.box.y : quad.box.w,
                     quad.depth + (right ? quad.slope : 0), 1);
  color = quad.color;
}
