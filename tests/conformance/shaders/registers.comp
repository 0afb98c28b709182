#version 450
// A binding of each kind on one number, as HLSL's b0, t0, s0 and u0 are.
layout(binding = 0, r32f) writeonly uniform image2D target;
layout(binding = 0) uniform sampler how;
layout(binding = 0) uniform texture2D source;
layout(binding = 0) uniform Where { vec4 at; };
layout(binding = 0) buffer Sum { float sum; };

void main() {
  const vec4 seen = textureLod(sampler2D(source, how), at.xy, 0);
  sum += seen.r;
  imageStore(target, ivec2(0), -seen);
}
