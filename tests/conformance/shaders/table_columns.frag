#version 450
#extension GL_EXT_nonuniform_qualifier : require
// Each column shows one element of a table, starting from `first`.
layout(binding = 0) uniform texture2D images[];
layout(binding = 1) uniform sampler how;
layout(push_constant) uniform Push { uint first; };
layout(location = 0) out vec4 result;

void main() {
  uint element = first + uint(gl_FragCoord.x);
  result = textureLod(nonuniformEXT(sampler2D(images[element], how)), vec2(0.5), 0);
}
