#version 450
// Reports how many words are bound.
layout(local_size_x = 1) in;
layout(binding = 0) readonly buffer Subject { uint subject[]; };
layout(binding = 1) writeonly buffer Report { uint words; };

void main() { words = subject.length(); }
