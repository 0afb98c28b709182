#version 460
// Normalises, projects to queries, keys and values, rotates the first two, and appends the last two
// to the cache. The rows that rotate together were made neighbours when the matrix was loaded.
#define NORMALISE
#include "matvec.glsl"
#include "cache.glsl"
#include "sequence.glsl"

layout(binding = 4) readonly buffer Rotation { vec2 rotation[]; };  // Cosines and sines.
layout(binding = 5) writeonly buffer Queries { vec2 queries[]; };
layout(binding = 6) writeonly buffer Keys { uint keys[]; };
layout(binding = 7) writeonly buffer Values { uint values[]; };

uint to_halves(vec2 value) { return packHalf2x16(clamp(value, -65504, 65504)); }

void main() {
  const uint head = pair() / (head_size / 2), i = pair() % (head_size / 2);
  // Read before the product, so that the ending waits for no memory.
  const uint position = sequence.position;
  const vec2 turn = rotation[i];

  const vec2 y = multiply();
  if (!has_pair()) return;
  const vec2 turned = vec2(y.x * turn.x - y.y * turn.y, y.y * turn.x + y.x * turn.y);
  if (head < heads) {
    queries[pair()] = turned * inversesqrt(float(head_size));
  } else if (head < heads + kv_heads) {
    keys[key_slice(head - heads, position, i / 4) * 4 + i % 4] = to_halves(turned);
  } else {
    values[value_slice(head - heads - kv_heads, position, i / 4) * 4 + i % 4] = to_halves(y);
  }
}
