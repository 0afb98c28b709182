#version 450
// Gathers one word from each of twenty storage and four uniform bindings.
layout(local_size_x = 1) in;
layout(binding = 24) writeonly buffer Gathered { uint gathered[24]; };

#define STORAGE(n) layout(binding = n) readonly buffer Block##n { uint word##n; };
#define UNIFORM(n) layout(binding = n) uniform Block##n { uint word##n; };
#define TAKE(n) gathered[n] = word##n;
#define FIVE(X, a, b, c, d, e) X(a) X(b) X(c) X(d) X(e)
#define ALL(S, U)                                                \
  FIVE(S, 0, 1, 2, 3, 4) U(5) FIVE(S, 6, 7, 8, 9, 10) U(11)      \
  FIVE(S, 12, 13, 14, 15, 16) U(17) FIVE(S, 18, 19, 20, 21, 22) U(23)

ALL(STORAGE, UNIFORM)

void main() { ALL(TAKE, TAKE) }
