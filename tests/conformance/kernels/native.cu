// `halyard pack` tells CUDA from C++ by a file's ending.
#include "native.cpp"
