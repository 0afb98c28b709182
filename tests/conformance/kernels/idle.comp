#version 450
// Has no bindings and no push constants.
layout(local_size_x = 1) in;

void main() {}
