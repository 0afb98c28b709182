#version 450
// Copies one word. Its bindings are numbered sparsely and out of order, and one is never used.
layout(local_size_x = 1) in;
layout(set = 5, binding = 1) writeonly buffer Target { uint target; };
layout(set = 0, binding = 37) readonly buffer Source { uint source; };
layout(set = 2, binding = 0) buffer Spare { uint spare[]; };

void main() { target = source; }
