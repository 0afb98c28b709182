#version 450
// A texture and its sampler on one number.
layout(binding = 0) uniform texture2D image;
layout(binding = 0) uniform sampler how;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 result;

void main() { result = texture(sampler2D(image, how), uv); }
