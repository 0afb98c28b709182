#version 450
#extension GL_ARB_sparse_texture_clamp : require
// Samples one point, which alone would choose the first mip.
layout(binding = 0) uniform sampler2D image;
layout(location = 0) out vec4 result;

void main() { result = textureClampARB(image, vec2(0.5), 1.0); }
