#version 450
// Writes the second word, and no colour.
layout(binding = 0) writeonly buffer Words { uint words[2]; };

void main() { words[1] = 7; }
