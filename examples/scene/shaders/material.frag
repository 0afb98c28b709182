#version 450
// Every material in the scene. They differ in their constants, texture and pipeline state.
#include "patterns.glsl"
#include "object.glsl"
#include "view.glsl"
#include "sky.glsl"

layout(set = 2, binding = 0) uniform sampler2DShadow shadow_map;
layout(set = 2, binding = 1) uniform sampler2D reflection;

layout(location = 0) in vec3 world_position;
layout(location = 1) in vec3 world_normal;
layout(location = 2) in vec2 pattern_uv;
layout(location = 3) in vec4 clip_position;

layout(location = 0) out vec4 color;

const vec3 kFirePosition = vec3(0, 1.5, 0);
const vec3 kFireLight = vec3(15.0, 5.4, 1.3);

// How much of the sun is seen, from a spiral of filtered comparisons.
float sunshine(vec3 normal) {
  const int kTaps = 8;
  vec3 at = (view.world_to_shadow * vec4(world_position + 0.025 * normal, 1)).xyz;
  float sum = 0.0;
  for (int i = 0; i < kTaps; ++i) {
    vec2 offset = sqrt((float(i) + 0.5) / float(kTaps)) * vec2(cos(2.4 * float(i)), sin(2.4 * float(i)));
    sum += texture(shadow_map, vec3(clip_to_uv(at.xy) + 0.0011 * offset, at.z));
  }
  return any(greaterThan(abs(at - vec3(0, 0, 0.5)), vec3(1, 1, 0.5))) ? 1.0 : sum / float(kTaps);
}

vec3 fresnel(vec3 head_on, float cosine) {
  return mix(head_on, vec3(1), pow(1.0 - clamp(cosine, 0.0, 1.0), 5.0));
}

// GGX, with Kelemen's visibility term.
vec3 highlight(vec3 head_on, vec3 normal, vec3 to_eye, vec3 to_light) {
  vec3 halfway = normalize(to_eye + to_light);
  float a2 = pow(object.roughness, 4.0);
  float nh = clamp(dot(normal, halfway), 0.0, 1.0), lh = max(dot(to_light, halfway), 0.4);
  float d = nh * nh * (a2 - 1.0) + 1.0;
  return fresnel(head_on, lh) * min(a2 / (4.0 * d * d * lh * lh), 40.0);
}

// What a shiny surface mirrors: the sky, and below the horizon a dark floor.
vec3 surroundings(vec3 ray) {
  float blur = 0.02 + object.roughness * object.roughness;
  vec3 floor_color = mix(sky(ray), vec3(0.07, 0.055, 0.065), 1.0 - 0.7 * exp(5.0 * min(ray.y, 0.0)));
  vec3 sharp = mix(floor_color, 1.5 * sky(ray), smoothstep(-blur, blur, ray.y));
  // A soft light from behind the viewer, as a photographer would add.
  sharp += vec3(2.2, 1.9, 1.7) * smoothstep(0.86 - blur, 0.93 + blur, dot(ray, vec3(-0.48, 0.64, 0.6)));
  return mix(sharp, skylight(ray), smoothstep(0.15, 0.8, object.roughness));
}

vec4 lit(vec3 albedo, vec3 normal, vec3 to_eye, float sun, vec3 mirrored) {
  vec3 matt = albedo * (1.0 - object.metal) * object.opacity;
  vec3 head_on = mix(vec3(0.04), albedo, object.metal);
  vec3 shine = mix(fresnel(head_on, dot(normal, to_eye)), head_on, object.roughness);

  vec3 seen = mix(surroundings(reflect(-to_eye, normal)), mirrored, object.polish);
  float openness = mix(0.55, 1.0, max(smoothstep(0.0, 0.7, world_position.y), normal.y));
  vec3 light = openness * (matt * skylight(normal) + shine * seen);

  // Cloth is lit from behind too. A polished floor has the sun in its reflection already.
  float facing = dot(normal, view.sun);
  float caught = object.flutter > 0.0 ? 0.15 * abs(facing) : max(facing, 0.0);
  light += sun * sunlight() * matt * caught / (0.5 + caught);  // It favours a low sun's shadows.
  light += sun * sunlight() * max(facing, 0.0) * (1.0 - 0.9 * object.polish) *
           highlight(head_on, normal, to_eye, view.sun);

  vec3 to_fire = kFirePosition - world_position;
  vec3 fire = kFireLight / (1.5 + dot(to_fire, to_fire));
  to_fire = normalize(to_fire);
  light += fire * max(dot(normal, to_fire), 0.0) *
           (matt + 0.1 * highlight(head_on, normal, to_eye, to_fire));

  return vec4(light + object.glow * albedo, mix(object.opacity, 1.0, shine.g));
}

void main() {
  vec4 texel = texture(PATTERN, pattern_uv);
  vec3 albedo = object.color * texel.rgb;
  vec3 normal = normalize(gl_FrontFacing ? world_normal : -world_normal);
  vec3 to_eye = normalize(view.eye - world_position);
  float edge = 1.0 - abs(dot(normal, to_eye));
  float sun = sunshine(dot(normal, view.sun) < 0.0 && object.flutter > 0.0 ? -normal : normal);
  vec3 mirrored = texture(reflection, clip_to_uv(clip_position.xy / clip_position.w)).rgb;

  if (object.shading == kLit) {
    color = lit(albedo, normal, to_eye, sun, mirrored);
    color.a *= texel.a;
  } else if (object.shading == kToon) {
    float key = dot(normal, normalize(vec3(0.7, 0.6, 0.4)));
    float bands = 0.25 + 0.35 * smoothstep(0.0, 0.03, key) + 0.5 * smoothstep(0.6, 0.63, key);
    color = vec4(albedo * bands + smoothstep(0.96, 0.965, key), 1);
  } else if (object.shading == kInk) {
    color = vec4(mix(vec3(1), albedo, object.opacity * texel.a), 1);
  } else {
    float scan = 0.75 + 0.25 * sin(70.0 * world_position.y - 4.0 * view.time);
    color = vec4(object.glow * albedo * scan * (0.05 + 0.35 * texel.a + edge * edge * edge), 1);
  }
}
