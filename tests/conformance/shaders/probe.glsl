// The body of a kernel that reports the bits of what `look` sees at each of a list of points.
layout(local_size_x = 1) in;
layout(binding = 0) readonly buffer Points { vec4 points[]; };
layout(binding = 1) writeonly buffer Seen { uvec4 seen[]; };

uvec4 look(vec4 at);

void main() { seen[gl_WorkGroupID.x] = look(points[gl_WorkGroupID.x]); }
