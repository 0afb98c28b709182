#version 450
// Its unused uniform block has the numbers that a renumbering is likely to give its storage block.
layout(local_size_x = 1) in;
layout(binding = 0) uniform Spare { uint spare; };
layout(binding = 1) writeonly buffer Target { uint target; };

void main() { target = 42; }
