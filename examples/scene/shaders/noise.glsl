// Integer hashing gives the same numbers on every device, which fract(sin(x)) does not.
uint hash(uint x) {
  x = (x ^ (x >> 16)) * 0x7FEB352Du;
  x = (x ^ (x >> 15)) * 0x846CA68Bu;
  return x ^ (x >> 16);
}

float random(uint seed) { return float(hash(seed) >> 8) / 16777216.0; }
float random(vec2 cell) { return random(uint(int(cell.x) + 7919 * int(cell.y))); }

// Smooth noise from 0 to 1 that repeats every `period` cells.
float noise(vec2 at, vec2 period) {
  vec2 low = mod(floor(at), period), high = mod(low + 1.0, period);
  vec2 t = smoothstep(0.0, 1.0, fract(at));
  return mix(mix(random(low), random(vec2(high.x, low.y)), t.x),
             mix(random(vec2(low.x, high.y)), random(high), t.x), t.y);
}

float fractal(vec2 at, vec2 period, int octaves) {
  float sum = 0.0, weight = 0.5;
  for (int i = 0; i < octaves; ++i) {
    sum += weight * noise(at, period);
    at = 2.0 * at + 17.0;
    period *= 2.0;
    weight *= 0.5;
  }
  return sum + weight;
}
