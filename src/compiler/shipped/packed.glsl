// Four 8-bit integers in a word, the first in its lowest byte, under WGSL's names.
// `halyard pack` derives code for devices without dot products or 8-bit integers. It recognises a
// conversion that feeds a bitcast directly, or the reverse, so keep each pair in one expression.
#ifndef HALYARD_PACKED_GLSL
#define HALYARD_PACKED_GLSL

#extension GL_EXT_integer_dot_product : require
#extension GL_EXT_shader_explicit_arithmetic_types_int8 : require

int dot4I8Packed(uint a, uint b) { return dotPacked4x8EXT(int(a), int(b)); }
uint dot4U8Packed(uint a, uint b) { return dotPacked4x8EXT(a, b); }

// These keep the low byte of each component.
uint pack4xI8(ivec4 v) { return uint(pack32(i8vec4(v))); }
uint pack4xU8(uvec4 v) { return pack32(u8vec4(v)); }

uint pack4xI8Clamp(ivec4 v) { return pack4xI8(clamp(v, -128, 127)); }
uint pack4xU8Clamp(uvec4 v) { return pack4xU8(min(v, 255u)); }

ivec4 unpack4xI8(uint word) { return ivec4(unpack8(int(word))); }
uvec4 unpack4xU8(uint word) { return uvec4(unpack8(word)); }

#endif
