#version 450
// Writes each texel's coordinates to a volume and to layers.
layout(local_size_x = 1) in;
layout(binding = 0, rgba8) writeonly uniform image3D volume;
layout(binding = 1, rgba16i) writeonly uniform iimage2DArray layers;

void main() {
  ivec3 at = ivec3(gl_WorkGroupID);
  imageStore(volume, at, vec4(at, 255) / 255);
  imageStore(layers, at, ivec4(-at, 1000));
}
