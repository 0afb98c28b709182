#version 450
// Resamples a texture through four bilinear taps, for each step of the bloom.

layout(binding = 0) uniform sampler2D source;
layout(push_constant) uniform Blur { float spread; };  // In the source's texels.

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main() {
  vec2 reach = spread / vec2(textureSize(source, 0));
  color = 0.25 * (texture(source, uv + reach) + texture(source, uv + vec2(reach.x, -reach.y)) +
                  texture(source, uv - reach) + texture(source, uv - vec2(reach.x, -reach.y)));
}
