#version 450
layout(push_constant) uniform Push { vec4 tint; };
layout(binding = 0) uniform texture2D pictures[1];
layout(binding = 1) uniform sampler picker;
layout(location = 0) in vec2 at;
layout(location = 0) out vec4 color;

void main() { color = texture(sampler2D(pictures[0], picker), at) * tint; }
