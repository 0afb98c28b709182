#version 450
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
layout(location = 0) in f16vec4 color;
layout(location = 0) out f16vec4 result;

void main() { result = color.bgra; }
