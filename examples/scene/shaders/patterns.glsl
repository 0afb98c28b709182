// An object's pattern: an element of a bindless table, or without one, the texture that is bound.
#ifdef BINDLESS
#extension GL_EXT_nonuniform_qualifier : require
layout(set = 1, binding = 0) uniform sampler2D patterns[];
#define PATTERN patterns[object.pattern]
#else
layout(set = 1, binding = 0) uniform sampler2D bound_pattern;
#define PATTERN bound_pattern
#endif
