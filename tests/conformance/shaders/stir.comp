#version 450
// Updates texels in place from another texture, which repeats. Order shows, as in `advance`.
layout(local_size_x = 1) in;
layout(binding = 0) uniform usampler2D source;
layout(binding = 1, r32ui) uniform uimage2D state;
layout(push_constant) uniform Push { uint salt; };

void main() {
  ivec2 at = ivec2(gl_WorkGroupID.xy);
  uint term = texelFetch(source, at % textureSize(source, 0), 0).r;
  imageStore(state, at, uvec4(imageLoad(state, at).r * 3 + term + salt));
}
