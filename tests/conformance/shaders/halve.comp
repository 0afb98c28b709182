#version 450
// Each texel becomes the sum of the four that it covers.
layout(local_size_x = 1) in;
layout(binding = 0) uniform usampler2D larger;
layout(binding = 1, r32ui) writeonly uniform uimage2D smaller;

void main() {
  ivec2 at = ivec2(gl_WorkGroupID.xy);
  uint sum = 0;
  for (int i = 0; i < 4; ++i) sum += texelFetch(larger, 2 * at + ivec2(i % 2, i / 2), 0).r;
  imageStore(smaller, at, uvec4(sum));
}
