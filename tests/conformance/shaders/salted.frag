#version 450
// Shows a texture, which repeats, times five and with a number added.
layout(binding = 0) uniform usampler2D source;
layout(push_constant) uniform Push { uint salt; };
layout(location = 0) out uint result;

void main() {
  result = texelFetch(source, ivec2(gl_FragCoord.xy) % textureSize(source, 0), 0).r * 5 + salt;
}
