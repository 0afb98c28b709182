#version 450
// Paints with the texel in the middle of a texture.
layout(binding = 0) uniform sampler2D ink;
layout(location = 0) out vec4 color;
void main() { color = texture(ink, vec2(0.5)); }
