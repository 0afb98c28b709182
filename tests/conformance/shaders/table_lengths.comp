#version 450
#extension GL_EXT_nonuniform_qualifier : require
// Reports the number of words in each of the first four elements of a table.
layout(local_size_x = 4) in;
layout(set = 0, binding = 0) readonly buffer Cell { uint words[]; } cells[];
layout(set = 1, binding = 0) writeonly buffer Seen { int seen[]; };

void main() {
  const uint element = gl_LocalInvocationIndex;
  seen[element] = cells[nonuniformEXT(element)].words.length();
}
