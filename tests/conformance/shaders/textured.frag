#version 450
// Adds up all that it is given.
layout(set = 0, binding = 0) uniform sampler2D image;
layout(set = 0, binding = 1) uniform Material { vec4 early; vec4 late; } material;
layout(push_constant) uniform Push { layout(offset = 4) float green; };
layout(location = 0) in vec4 color;
layout(location = 0) out vec4 result;

void main() { result = color + material.late + texture(image, vec2(0.5)) + vec4(0, green, 0, 0); }
