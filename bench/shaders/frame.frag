#version 450

#ifdef TABLE
#extension GL_EXT_nonuniform_qualifier : require
layout(set = 1, binding = 0) uniform texture2D materials[];
layout(location = 3) flat in uint image;
#define material materials[image]
#else
layout(set = 1, binding = 0) uniform texture2D material;
#endif
layout(set = 1, binding = 1) uniform sampler nearest;

layout(location = 0) in vec2 uv;
layout(location = 1) flat in vec4 scale;
layout(location = 2) flat in vec4 color;
layout(location = 0) out vec4 result;

void main() { result = texture(sampler2D(material, nearest), uv) * scale + color; }
