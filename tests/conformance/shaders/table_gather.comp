#version 450
#extension GL_EXT_nonuniform_qualifier : require
// Reports the first word of each of the first four elements of a table.
layout(local_size_x = 4) in;
layout(set = 0, binding = 0) readonly buffer Cell { uint word; } cells[];
layout(set = 1, binding = 0) writeonly buffer Seen { uint seen[]; };

void main() { seen[gl_LocalInvocationIndex] = cells[nonuniformEXT(gl_LocalInvocationIndex)].word; }
