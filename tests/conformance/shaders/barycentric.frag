#version 450
#extension GL_EXT_fragment_shader_barycentric : require
// Interpolates the coordinates itself, and shows one vertex's own.
layout(location = 0) pervertexEXT in vec2 uv[];
layout(location = 0) out vec4 result;

void main() { result = vec4(mat3x2(uv[0], uv[1], uv[2]) * gl_BaryCoordEXT, uv[1].y / 2, 1); }
