// scale.comp for CUDA, which takes its interface from that file.
#include "halyard/cuda_kernel.h"

using halyard::cuda::Binding;

extern "C" __global__ void scale(Binding<const float> source, Binding<float> target, float factor) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < source.size() && i < target.size()) target[i] = source[i] * factor;
}
