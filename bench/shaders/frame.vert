#version 450
// Places a mesh within its object's rectangle. The sets are numbered by how often they change.

layout(set = 0, binding = 0) uniform View { vec4 ambient; } view;
layout(set = 2, binding = 0) uniform Object {
  vec4 rectangle;
  vec4 scale;
  vec4 color;
  float depth;
  uint image;
} object;

layout(location = 0) in vec2 corner;
layout(location = 0) out vec2 uv;
layout(location = 1) flat out vec4 scale;
layout(location = 2) flat out vec4 color;
#ifdef TABLE
layout(location = 3) flat out uint image;
#endif

void main() {
#ifdef TABLE
  image = object.image;
#endif
  uv = corner;
  scale = object.scale;
  color = object.color + view.ambient;
  gl_Position = vec4(object.rectangle.xy + corner * object.rectangle.zw, object.depth, 1.0);
}
