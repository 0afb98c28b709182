#version 450
// Passes a word through arrays of each kind whose lengths depend on constants.
layout(constant_id = 0) const int rows = 2;
layout(constant_id = 1) const int columns = 2;
layout(constant_id = 2) const int width = 2;
layout(constant_id = 3) const int height = 2;
layout(constant_id = 4) const int own = 2;
layout(constant_id = 5) const int parts = 1;
layout(binding = 0) buffer State { uint word; };

shared uint nested[rows][columns];
shared uint flattened[width * height];

void main() {
  uint local[own / parts];
  nested[rows - 1][columns - 1] = word;
  flattened[width * height - 1] = nested[rows - 1][columns - 1];
  local[own / parts - 1] = flattened[width * height - 1];
  word = local[own / parts - 1] + local.length();
}
