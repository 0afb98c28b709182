#version 450
// Adds under the RoundingModeRTE execution mode, for 32-bit floats.
#extension GL_EXT_spirv_intrinsics : require
spirv_execution_mode(extensions = ["SPV_KHR_float_controls"], capabilities = [4467], 4462, 32);
layout(binding = 0) buffer State { float sum; float term; };

void main() { sum += term; }
