#version 450
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0, rgba8) writeonly uniform image2D tiles;

void main() {
  ivec2 at = ivec2(gl_GlobalInvocationID.xy);
  bool is_odd = (at.x / 16 + at.y / 16) % 2 == 1;
  imageStore(tiles, at, is_odd ? vec4(1, 0.5, 0.1, 1) : vec4(1));
}
