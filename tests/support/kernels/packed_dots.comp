#version 460
// The signed, unsigned and mixed dot products of x and y, and then each added to z.
#extension GL_EXT_integer_dot_product : require
layout(local_size_x = 64) in;

layout(binding = 0) buffer Inputs { uvec4 inputs[]; };
layout(binding = 1) buffer Outputs { uint outputs[][6]; };

void main() {
  const uint i = gl_GlobalInvocationID.x;
  const uvec4 u = inputs[i];
  const ivec4 s = ivec4(u);
  outputs[i] = uint[](dotPacked4x8EXT(s.x, s.y), dotPacked4x8EXT(u.x, u.y),
                      dotPacked4x8EXT(s.x, u.y), dotPacked4x8AccSatEXT(s.x, s.y, s.z),
                      dotPacked4x8AccSatEXT(u.x, u.y, u.z), dotPacked4x8AccSatEXT(s.x, u.y, s.z));
}
