#version 450
// Paints the textures, once. Each repeats at its edges, and its alpha is its coverage.
#include "noise.glsl"

layout(push_constant) uniform Choice { int pattern; };  // `Pattern` in materials.hpp

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

float cloudy(vec2 at, vec2 cells) { return fractal(at * cells, cells, 6); }

float veins(vec2 at) {
  float wave = sin(radians(360.0) * (at.x + 2.0 * at.y) + 13.0 * cloudy(at, vec2(4)));
  return pow(max(1.0 - abs(wave), 0.0), 5.0) * (0.3 + cloudy(at.yx, vec2(3)));
}

vec3 marble(vec2 at) { return mix(vec3(0.8 + 0.2 * cloudy(at, vec2(8))), vec3(0.22, 0.2, 0.22), veins(at)); }

vec3 tiles() {
  vec2 tile = floor(4.0 * uv), edge = 0.5 - abs(fract(4.0 * uv) - 0.5);
  vec2 at = 1.5 * uv + random(tile);
  vec3 dark = mix(vec3(0.03, 0.05, 0.1), vec3(0.16, 0.2, 0.28), veins(at));
  vec3 stone = mod(tile.x + tile.y, 2.0) == 0.0 ? dark : vec3(0.74, 0.66, 0.58) * marble(at);
  return mix(vec3(0.32, 0.2, 0.07), stone, smoothstep(0.008, 0.016, min(edge.x, edge.y)));
}

vec3 wood() {
  float ring = fract(7.0 * uv.y + 2.5 * cloudy(uv, vec2(3, 2)));
  return mix(vec3(0.62, 0.3, 0.11), vec3(0.2, 0.07, 0.025), ring * ring) * (0.6 + 0.7 * cloudy(uv, vec2(4, 64)));
}

vec3 sandstone() { return vec3(0.55 + 0.3 * cloudy(uv, vec2(3, 14)) + 0.25 * cloudy(uv, vec2(48))); }

vec3 stripes() { return mix(vec3(0.92, 0.86, 0.76), vec3(0.7, 0.04, 0.03), step(0.5, fract(4.0 * uv.y))); }

vec3 glaze() {
  float scallop = abs(fract(6.0 * uv.y + 0.45 * abs(sin(radians(180.0) * 8.0 * uv.x))) - 0.5);
  return mix(vec3(0.01, 0.05, 0.45), vec3(0.9), smoothstep(0.2, 0.24, scallop));
}

float lattice() {
  vec2 bar = abs(fract(4.0 * vec2(uv.x + uv.y, uv.x - uv.y)) - 0.5);
  return smoothstep(0.37, 0.39, max(bar.x, bar.y));
}

vec3 cracks() {
  float crack = pow(1.0 - abs(2.0 * cloudy(uv, vec2(5)) - 1.0), 22.0);
  return vec3(0.004) + vec3(1.0, 0.25, 0.03) * crack;
}

float spot() { return smoothstep(0.0, 0.3, 0.5 - distance(uv, vec2(0.5))); }

void main() {
  switch (pattern) {
    case 1: color = vec4(marble(uv), 1); break;
    case 2: color = vec4(tiles(), 1); break;
    case 3: color = vec4(wood(), 1); break;
    case 4: color = vec4(sandstone(), 1); break;
    case 5: color = vec4(stripes(), 1); break;
    case 6: color = vec4(glaze(), 1); break;
    case 7: color = vec4(vec3(1), lattice()); break;
    case 8: color = vec4(cracks(), 1); break;
    case 9: color = vec4(vec3(1), spot()); break;
    default: color = vec4(1); break;
  }
}
