// bench/shaders/stream.comp for CUDA: each group sums one contiguous block.
#include "halyard/cuda_kernel.h"

extern "C" __global__ void stream(const uint4* __restrict__ source, unsigned* sums,
                                  unsigned loads) {
  unsigned* const total = halyard::cuda::workgroup_memory<unsigned>();
  if (threadIdx.x == 0) *total = 0;

  const uint4* const first = source + uint64_t{blockIdx.x} * loads * blockDim.x + threadIdx.x;
  unsigned sum = 0;
#pragma unroll 8
  for (unsigned i = 0; i < loads; ++i) {
    const uint4 words = first[i * blockDim.x];
    sum += words.x + words.y + words.z + words.w;
  }
  for (unsigned bit = 16; bit != 0; bit /= 2) sum += __shfl_xor_sync(~0U, sum, bit);
  __syncthreads();
  if (threadIdx.x % 32 == 0) atomicAdd(total, sum);
  __syncthreads();
  if (threadIdx.x == 0) sums[blockIdx.x] = *total;
}
