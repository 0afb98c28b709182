#version 450
// How the coordinates change to the right and downwards, and the pixel's depth.
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 result;

void main() { result = vec4(dFdx(uv.x), dFdy(uv.y), gl_FragCoord.z, 1); }
