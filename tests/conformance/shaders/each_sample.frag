#version 450
// Runs for each sample, and lights only the second.
layout(location = 0) out vec4 result;

void main() { result = vec4(gl_SampleID == 1); }
