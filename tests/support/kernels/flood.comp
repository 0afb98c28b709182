#version 450
// Makes each texel of a storage texture orange.
layout(local_size_x = 1) in;
layout(binding = 0, rgba8) writeonly uniform image2D target;
void main() { imageStore(target, ivec2(gl_WorkGroupID.xy), vec4(255, 128, 0, 255) / 255); }
