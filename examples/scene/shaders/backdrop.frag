#version 450
// The sky, far islands and the sea, wherever no object is.
#include "noise.glsl"
#include "view.glsl"
#include "sky.glsl"

layout(binding = 1) uniform sampler2D reflection;

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

const vec2 kWide = vec2(256);

vec3 above_horizon(vec3 ray) {
  vec3 light = sky(ray);
  float facing = max(dot(ray, view.sun), 0.0);
  light += 9.0 * sunlight() * smoothstep(0.99984, 0.99990, facing);

  // A cloud is bright on the side where there is less of it towards the sun.
  vec2 at = ray.xz / (ray.y + 0.09) * vec2(0.75, 1.3) + vec2(0.015 * view.time + 4.0, 9.0);
  float cloud = fractal(at, kWide, 5);
  float rim = smoothstep(-0.05, 0.14, cloud - fractal(at + 0.22 * view.sun.xz, kWide, 3));
  vec3 shaded = mix(vec3(0.07, 0.06, 0.14), vec3(0.6, 0.66, 0.8), daylight());
  vec3 bright = mix(vec3(0.75, 0.24, 0.18), vec3(1.1), daylight()) + 0.12 * pow(facing, 14.0) * sunlight();
  float cover = smoothstep(0.52, 0.74, cloud) * smoothstep(0.01, 0.09, ray.y);
  light = mix(light, mix(shaded, bright, rim), 0.85 * cover);

  float bearing = atan(ray.x, -ray.z) / radians(360.0);
  for (int range = 0; range < 2; ++range) {
    float land = fractal(vec2(bearing * 26.0, 3 + 5 * range), vec2(26), 5);
    float peak = (land - 0.42) * (range == 0 ? 0.13 : 0.09);
    float haze = (range == 0 ? 0.45 : 0.16) + 0.2 * exp(-90.0 * ray.y);
    light = mix(light, mix(vec3(0.04, 0.05, 0.13), sky(ray), haze), smoothstep(0.0, 0.001, peak - ray.y));
  }
  return light;
}

vec3 sea(vec3 ray) {
  float away = view.eye.y / max(-ray.y, 1e-4);
  vec2 at = (view.eye + away * ray).xz;
  vec2 slope = vec2(0);
  for (int i = 0; i < 9; ++i) {
    vec2 heading = vec2(0.55 * sin(2.4 * float(i)), cos(2.4 * float(i)));
    float frequency = 0.9 * pow(1.42, float(i));
    float resolved = 1.0 / (1.0 + pow(frequency * away * away * 3e-4, 2.0));
    float phase = frequency * dot(heading, at) + sqrt(frequency) * view.time + 14.0 * slope.x;
    slope += 0.035 * resolved * heading * cos(phase);
  }
  vec3 normal = normalize(vec3(-slope.x, 1, -slope.y));
  vec2 ripple = slope * vec2(0.10, 0.22) * smoothstep(0.0, 0.08, -ray.y);
  vec3 mirrored = textureLod(reflection, vec2(uv.x + ripple.x, uv.y + abs(ripple.y)), 0.0).rgb;
  float shine = 0.05 + 0.85 * pow(1.0 - clamp(dot(normal, -ray), 0.0, 1.0), 5.0);
  float glitter = pow(max(dot(reflect(ray, normal), view.sun), 0.0), 700.0);
  return mix(vec3(0.006, 0.035, 0.06), mirrored / max(0.3 * mirrored.r, 1.0), shine) + 0.7 * glitter * sunlight();
}

void main() {
  vec4 far = view.clip_to_world * vec4(2.0 * uv.x - 1.0, 1.0 - 2.0 * uv.y, 1, 1);
  vec3 ray = normalize(far.xyz / far.w - view.eye);
  // The mirror's eye is under the water, and sees only sky.
  bool sees_sea = ray.y < 0.0 && view.eye.y > 0.0;
  color = vec4(sees_sea ? sea(ray) : above_horizon(vec3(ray.x, abs(ray.y), ray.z)), 1);
}
