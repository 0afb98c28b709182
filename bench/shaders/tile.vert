#version 450
// A rectangle of one colour and depth. SALT makes the code new to the driver.

layout(binding = 0) uniform Tile {
  vec4 rectangle;
  vec4 color;
  float depth;
} tile;

layout(location = 0) in vec2 corner;
layout(location = 0) flat out vec4 color;

void main() {
  color = tile.color;
  float depth = tile.depth + float(SALT) / 16777216.0;
  gl_Position = vec4(tile.rectangle.xy + corner * tile.rectangle.zw, depth, 1.0);
}
