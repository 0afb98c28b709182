#version 450
#extension GL_EXT_nonuniform_qualifier : require
// Adds the first word of one element of a table to that of another.
layout(local_size_x = 1) in;
layout(binding = 0) buffer Cell { uint word; } cells[];
layout(push_constant) uniform Push { uint from; uint to; };

void main() { cells[to].word = cells[to].word * 3 + cells[from].word; }
