#version 450

layout(set = 1, binding = 0) uniform texture2D material;
layout(set = 1, binding = 1) uniform sampler nearest;

layout(location = 0) in vec2 uv;
layout(location = 1) flat in vec4 scale;
layout(location = 2) flat in vec4 color;
layout(location = 0) out vec4 result;

void main() { result = texture(sampler2D(material, nearest), uv) * scale + color; }
