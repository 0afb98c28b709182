// One layer's keys and values, as float16. A "slice" is eight of them, which is one 16-byte load.
// Each is ordered so that neighbouring threads of attend.comp read neighbouring slices.
layout(constant_id = 5) const uint heads = 1;
layout(constant_id = 6) const uint kv_heads = 1;
layout(constant_id = 7) const uint head_size = 64;  // A multiple of 16.
layout(constant_id = 8) const uint capacity = 128;  // Positions.

const uint slices = head_size / 8;

uint key_slice(uint head, uint position, uint slice) {
  return (head * slices + slice) * capacity + position;
}

uint value_slice(uint head, uint position, uint slice) {
  return (head * capacity + position) * slices + slice;
}
