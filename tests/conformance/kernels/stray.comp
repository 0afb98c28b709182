#version 450
// Reads and then overwrites one word, whether or not it is inside what is bound.
layout(local_size_x = 1) in;
layout(binding = 0) buffer Subject { uint subject[]; };
layout(binding = 1) writeonly buffer Report { uint seen; };
layout(push_constant) uniform Push { uint index; };

void main() {
  seen = subject[index];
  subject[index] = 0xBAD;
}
