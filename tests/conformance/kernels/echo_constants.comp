#version 450
// Reports its specialisation constants.
layout(local_size_x = 1) in;
layout(constant_id = 0) const uint count = 7;
layout(constant_id = 1) const int shift = -3;
layout(constant_id = 5) const float scale = 0.5;
layout(constant_id = 9) const bool enabled = false;
layout(binding = 0) writeonly buffer Report { uint report[4]; };

void main() {
  report[0] = count;
  report[1] = uint(shift);
  report[2] = floatBitsToUint(scale);
  report[3] = enabled ? 1 : 0;
}
