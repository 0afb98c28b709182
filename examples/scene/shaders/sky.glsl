// The light that comes from far away. Needs view.glsl.

// 0 with the sun on the horizon, 1 by day.
float daylight() { return smoothstep(0.12, 0.7, view.sun.y); }

vec3 sunlight() { return mix(vec3(10.0, 4.6, 1.6), vec3(3.6, 3.3, 2.8), daylight()); }

// The clear sky, without the sun's disc.
vec3 sky(vec3 ray) {
  float height = max(ray.y, 0.0);
  float facing = clamp(dot(ray, view.sun), -1.0, 1.0);  // Rounding must not give pow a negative base.
  float sunward = pow(0.5 + 0.5 * facing, 9.0);
  vec3 low = mix(vec3(0.55, 0.22, 0.24), vec3(1.75, 0.50, 0.09), sunward);
  vec3 middle = mix(vec3(0.04, 0.10, 0.30), vec3(0.14, 0.15, 0.30), sunward);
  vec3 high = vec3(0.01, 0.04, 0.14);
  vec3 dusk = mix(mix(high, middle, exp(-3.5 * height)), low, exp(-13.0 * height));
  vec3 day = mix(vec3(0.08, 0.25, 0.75), vec3(0.70, 0.85, 1.0), exp(-6.0 * height));
  float near_sun = max(facing, 0.0);
  float halo = 0.025 * pow(near_sun, 60.0) + 0.12 * pow(near_sun, 900.0);
  return mix(dusk, day, daylight()) + halo * sunlight();
}

// All of it, as a matt surface that faces `normal` receives it.
vec3 skylight(vec3 normal) {
  vec3 above = mix(vec3(0.08, 0.13, 0.27), vec3(0.35, 0.48, 0.75), daylight());
  vec3 around = mix(vec3(0.17, 0.19, 0.30), vec3(0.55, 0.28, 0.17), 0.5 + 0.5 * dot(normal, view.sun));
  vec3 below = vec3(0.11, 0.07, 0.06);
  return mix(around, normal.y > 0.0 ? above : below, abs(normal.y));
}
