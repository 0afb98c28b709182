#version 450
// A rectangle as a strip. It shares `material` and the push constants with `textured`.
layout(set = 0, binding = 1) uniform Material { vec4 early; vec4 late; } material;
layout(set = 1, binding = 0) uniform Place { vec4 box; } place;
layout(push_constant) uniform Push { float red; };
layout(location = 0) out vec4 color;

void main() {
  gl_Position = vec4((gl_VertexIndex & 1) != 0 ? place.box.z : place.box.x,
                     (gl_VertexIndex & 2) != 0 ? place.box.y : place.box.w, 0, 1);
  color = material.early + vec4(red, 0, 0, 0);
}
