#version 450
// Counts its pixels in a buffer, and numbers them in a texture.
layout(binding = 0) buffer Count { uint count; };
layout(binding = 1, r32ui) writeonly uniform uimage2D places;

void main() {
  atomicAdd(count, 1);
  ivec2 at = ivec2(gl_FragCoord.xy);
  imageStore(places, at, uvec4(100 + 10 * at.y + at.x));
}
