// Their interfaces are in kernels.json.
#include "halyard/cuda_kernel.h"

using halyard::cuda::Binding;

// No two salts commute, so a result shows the order of a chain.
extern "C" __global__ void mix(const unsigned* from, Binding<unsigned> to, unsigned salt) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < to.size()) to[i] = from[i] * 3 + salt;
}

struct Padded {
  uint64_t wide;
  unsigned narrow;
};

// Every kind of parameter. It leaves out its last constant.
extern "C" __global__ void report_parameters(Binding<uint64_t> report, const void* unused,
                                             Padded push, bool flag, uint64_t wide, short narrow) {
  const uint64_t values[] = {
      report.size_bytes, unused == nullptr, push.wide, push.narrow, flag, wide, uint64_t(narrow)};
  for (int i = 0; i < 7; ++i) report[i] = values[i];
}

// Reverses words through dynamic shared memory, beside 1,024 bytes of its own.
extern "C" __global__ void __launch_bounds__(256)
    mirror(unsigned* state, unsigned words, unsigned /*threads*/) {
  __shared__ unsigned first[256];
  unsigned* all = halyard::cuda::workgroup_memory<unsigned>();
  for (unsigned i = threadIdx.x; i < words; i += blockDim.x) all[i] = state[i];
  first[threadIdx.x] = blockDim.x - 1 - threadIdx.x;
  __syncthreads();
  for (unsigned i = first[blockDim.x - 1 - threadIdx.x]; i < words; i += blockDim.x) {
    state[i] = all[words - 1 - i];
  }
}
