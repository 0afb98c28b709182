#version 450
layout(binding = 0) uniform sampler2D tiles;
layout(location = 0) in vec3 on_cube;
layout(location = 0) out vec4 color;

void main() {
  vec3 normal = abs(normalize(cross(dFdx(on_cube), dFdy(on_cube))));
  vec2 on_face = normal.x > 0.5 ? on_cube.yz : normal.y > 0.5 ? on_cube.xz : on_cube.xy;
  float light = dot(normal, vec3(0.5, 1, 0.75));
  color = vec4(light * texture(tiles, on_face / 2 + 0.5).rgb, 1);
}
