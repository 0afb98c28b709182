#version 450
// Writes each vertex's number to a buffer.
layout(binding = 0) writeonly buffer Notes { uint notes[]; };

void main() {
  notes[gl_VertexIndex] = 100 + gl_VertexIndex;
  gl_Position = vec4(0, 0, 0, 1);
  gl_PointSize = 1;
}
