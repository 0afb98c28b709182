#version 460
// The six dot products of packed_dots.comp, for the operands and the result that `shape` chooses.
// GLSL has no names for most of these, so they are spelled as SPIR-V instructions.
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_spirv_intrinsics : require
layout(local_size_x = 64) in;
layout(constant_id = 0) const int shape = 0;

struct Operands {
  uint64_t a[4];
  uint64_t b[4];
  uint64_t accumulator;
};
layout(binding = 0) buffer Inputs { Operands inputs[]; };
layout(binding = 1) buffer Outputs { uint64_t outputs[][6]; };

#define OP(number) spirv_instruction(extensions = ["SPV_KHR_integer_dot_product"], \
                                     capabilities = [6016, 6017, 6018, 6019], id = number)

// SV and UV are the operands' signed and unsigned types, and S and U the result's.
#define DEFINE(name, SV, UV, S, U, PARAMETER, ARGUMENT)                                   \
  OP(4450) S name##_s(SV a, SV b PARAMETER);                                              \
  OP(4451) U name##_u(UV a, UV b PARAMETER);                                              \
  OP(4452) S name##_su(SV a, UV b PARAMETER);                                             \
  OP(4453) S name##_s_sat(SV a, SV b, S c PARAMETER);                                     \
  OP(4454) U name##_u_sat(UV a, UV b, U c PARAMETER);                                     \
  OP(4455) S name##_su_sat(SV a, UV b, S c PARAMETER);                                    \
  uint64_t[6] name(UV a, UV b, uint64_t c) {                                              \
    return uint64_t[](U(name##_s(SV(a), SV(b) ARGUMENT)), name##_u(a, b ARGUMENT),        \
                      U(name##_su(SV(a), b ARGUMENT)),                                    \
                      U(name##_s_sat(SV(a), SV(b), S(c) ARGUMENT)),                       \
                      name##_u_sat(a, b, U(c) ARGUMENT),                                  \
                      U(name##_su_sat(SV(a), b, S(c) ARGUMENT)));                         \
  }
#define FORMAT , spirv_literal int format
#define BYTES , 0
#define NOTHING

DEFINE(packed_to_8, int, uint, int8_t, uint8_t, FORMAT, BYTES)
DEFINE(packed_to_16, int, uint, int16_t, uint16_t, FORMAT, BYTES)
DEFINE(packed_to_64, int, uint, int64_t, uint64_t, FORMAT, BYTES)
DEFINE(four_8_to_8, i8vec4, u8vec4, int8_t, uint8_t, NOTHING, NOTHING)
DEFINE(four_8_to_32, i8vec4, u8vec4, int, uint, NOTHING, NOTHING)
DEFINE(three_8_to_16, i8vec3, u8vec3, int16_t, uint16_t, NOTHING, NOTHING)
DEFINE(two_16_to_32, i16vec2, u16vec2, int, uint, NOTHING, NOTHING)
DEFINE(four_16_to_64, i16vec4, u16vec4, int64_t, uint64_t, NOTHING, NOTHING)
DEFINE(three_32_to_32, ivec3, uvec3, int, uint, NOTHING, NOTHING)
DEFINE(two_64_to_64, i64vec2, u64vec2, int64_t, uint64_t, NOTHING, NOTHING)

void main() {
  const uint i = gl_GlobalInvocationID.x;
  const Operands given = inputs[i];
  const u64vec4 a = u64vec4(given.a[0], given.a[1], given.a[2], given.a[3]);
  const u64vec4 b = u64vec4(given.b[0], given.b[1], given.b[2], given.b[3]);
  const uint64_t c = given.accumulator;
  switch (shape) {
    case 0: outputs[i] = packed_to_8(pack32(u8vec4(a)), pack32(u8vec4(b)), c); break;
    case 1: outputs[i] = packed_to_16(pack32(u8vec4(a)), pack32(u8vec4(b)), c); break;
    case 2: outputs[i] = packed_to_64(pack32(u8vec4(a)), pack32(u8vec4(b)), c); break;
    case 3: outputs[i] = four_8_to_8(u8vec4(a), u8vec4(b), c); break;
    case 4: outputs[i] = four_8_to_32(u8vec4(a), u8vec4(b), c); break;
    case 5: outputs[i] = three_8_to_16(u8vec3(a), u8vec3(b), c); break;
    case 6: outputs[i] = two_16_to_32(u16vec2(a), u16vec2(b), c); break;
    case 7: outputs[i] = four_16_to_64(u16vec4(a), u16vec4(b), c); break;
    case 8: outputs[i] = three_32_to_32(uvec3(a), uvec3(b), c); break;
    case 9: outputs[i] = two_64_to_64(u64vec2(a), u64vec2(b), c); break;
  }
}
