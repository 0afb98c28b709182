#version 450
// Reports the 128 bytes of push constants that every device has.
layout(local_size_x = 1) in;
layout(binding = 0) writeonly buffer Report { uint report[32]; };
layout(push_constant) uniform Push { uint words[32]; };

void main() {
  for (int i = 0; i < 32; ++i) report[i] = words[i];
}
