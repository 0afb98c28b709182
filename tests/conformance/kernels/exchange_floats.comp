#version 450
// Rotates two floats and a 3 by atomics, in a buffer and in workgroup memory.
#extension GL_EXT_shader_atomic_float : require
layout(binding = 0) buffer State { float first; float second; };

shared float held;

void main() {
  held = second;
  second = atomicExchange(first, atomicExchange(held, 3.0)) + held;
}
