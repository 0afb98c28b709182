#version 450
// Each pixel becomes the sum of the four texels that it covers.
layout(binding = 0) uniform usampler2D larger;
layout(location = 0) out uint sum;

void main() {
  ivec2 at = ivec2(gl_FragCoord.xy);
  sum = 0;
  for (int i = 0; i < 4; ++i) sum += texelFetch(larger, 2 * at + ivec2(i % 2, i / 2), 0).r;
}
