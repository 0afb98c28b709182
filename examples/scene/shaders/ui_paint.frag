#version 450

layout(binding = 0) uniform sampler2D atlas;

layout(location = 0) in vec2 atlas_uv;
layout(location = 1) in vec4 tint;

layout(location = 0) out vec4 color;

void main() { color = tint * texture(atlas, atlas_uv); }
