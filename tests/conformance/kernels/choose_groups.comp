#version 450
// Writes the counts for an indirect dispatch of zero to three groups.
layout(local_size_x = 1) in;
layout(binding = 0) readonly buffer Seed { uint seed; };
layout(binding = 1) writeonly buffer Counts { uint x, y, z; };

void main() {
  x = seed % 4;
  y = 1;
  z = 1;
}
