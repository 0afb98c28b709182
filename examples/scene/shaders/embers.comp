#version 450
// Moves each ember along a whirl over the brazier, and lights it again when it has burnt out.
#include "noise.glsl"
#include "view.glsl"

layout(local_size_x = 64) in;

struct Ember {
  vec3 position;
  float life;  // From 1 down to 0.
  vec3 velocity;
  float generation;
};
layout(binding = 1) buffer Embers { Ember embers[]; };

void main() {
  uint index = gl_GlobalInvocationID.x;
  Ember ember = embers[index];
  uint seed = hash(index) + 8u * uint(ember.generation);

  ember.life -= view.time_step / (2.5 + 3.5 * random(index));
  if (ember.life <= 0.0) {
    // Three streams. The first embers start at any age, so that they do not come in waves.
    float bearing = radians(120.0) * float(index % 3u) + 0.9 * pow(random(seed), 3.0);
    vec3 outward = vec3(sin(bearing), 0, cos(bearing));
    ember.position = vec3(0, 0.95, 0) + (0.45 + 0.2 * random(seed + 1u)) * outward;
    ember.velocity = 2.2 * pow(random(seed + 2u), 6.0) * outward;
    ember.life = ember.generation == 0.0 ? random(seed + 3u) : 1.0;
    ember.generation += 1.0;
  }

  vec3 at = ember.position;
  vec3 outward = normalize(vec3(at.x, 0, at.z));
  vec3 wind = 2.3 * cross(vec3(0, 1, 0), outward) + vec3(0, 0.62 + 0.25 * random(~index), 0);
  wind += outward * (0.3 * at.y + 0.1 - length(at.xz)) * 0.9;
  wind += 0.1 * at.y * sin(2.5 * at.yzx + 6.0 * random(index + 1u));
  ember.velocity = mix(wind, ember.velocity, exp(-5.0 * view.time_step));
  ember.position += view.time_step * ember.velocity;
  embers[index] = ember;
}
