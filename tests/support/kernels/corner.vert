#version 450
// Not a compute shader.
void main() { gl_Position = vec4(0, 0, 0, 1); }
