// matvec_int8.comp for CUDA. It is right for any group size, and fastest with one thread for each
// 32 columns: every load of the matrix is then in flight before the first is used.
#include "halyard/cuda_kernel.h"

using halyard::cuda::Binding;

namespace {

constexpr unsigned kRows = 4;   // That a thread works on at once.
constexpr unsigned kDepth = 2;  // 16-byte loads in flight for each of them.
constexpr unsigned kWarp = 32;

__device__ int dot16(int4 a, int4 b, int sum) {
  return __dp4a(a.w, b.w, __dp4a(a.z, b.z, __dp4a(a.y, b.y, __dp4a(a.x, b.x, sum))));
}

// Lanes with `bit` clear get the sum of `low` over themselves and their partner, and the others
// that of `high`: one shuffle does the work of two.
__device__ int fold(int low, int high, unsigned bit) {
  const bool is_high = (threadIdx.x & bit) != 0;
  return (is_high ? high : low) + __shfl_xor_sync(~0U, is_high ? low : high, bit);
}

// Adds every thread's four sums to `totals`.
__device__ void add_up(const int (&sums)[kRows], int* totals) {
  if ((threadIdx.x | (kWarp - 1)) >= blockDim.x) {  // The last warp may lack lanes to shuffle with.
    for (unsigned row = 0; row < kRows; ++row) atomicAdd(&totals[row], sums[row]);
    return;
  }
  // Each eight lanes take one row.
  const int even = fold(sums[0], sums[2], 16), odd = fold(sums[1], sums[3], 16);
  int sum = fold(even, odd, 8);
  for (unsigned bit = 4; bit != 0; bit /= 2) sum += __shfl_xor_sync(~0U, sum, bit);
  if (threadIdx.x % 8 == 0) atomicAdd(&totals[threadIdx.x % kWarp / 8], sum);
}

}  // namespace

// The bound holds a thread to 64 registers, so that 1,024 of them fit on a multiprocessor.
extern "C" __global__ void __launch_bounds__(1024, 1)
    matvec_int8(Binding<const int4> x, Binding<signed char> y, Binding<const int4> w,
                unsigned columns, unsigned shift, unsigned rows_per_group) {
  const unsigned width = columns / 16;
  const uint64_t first_row = uint64_t{blockIdx.x} * rows_per_group;
  const uint64_t end_row = first_row + rows_per_group;
  if (rows_per_group % kRows != 0 || x.size_bytes < columns || y.size_bytes < end_row ||
      w.size_bytes < end_row * columns) {
    return;
  }

  int* const totals = halyard::cuda::workgroup_memory<int>();
#pragma unroll 1
  for (unsigned row = threadIdx.x; row < rows_per_group; row += blockDim.x) totals[row] = 0;

  const int4* rows = &w[first_row * width];
#pragma unroll 1
  for (unsigned row = 0; row < rows_per_group; row += kRows, rows += kRows * width) {
    int sums[kRows] = {};
#pragma unroll 1
    for (unsigned first = threadIdx.x; first < width; first += kDepth * blockDim.x) {
      int4 inputs[kDepth], weights[kDepth][kRows];
#pragma unroll
      for (unsigned step = 0; step < kDepth; ++step) {
        // A step beyond the row's end multiplies its last weights by zero, which takes no branch.
        const unsigned column = first + step * blockDim.x;
        const bool is_inside = step == 0 || column < width;
        const int4* at = rows + (is_inside ? column : width - 1);
        // The matrix is read once, so it should not push the vectors out of the caches.
#pragma unroll
        for (unsigned i = 0; i < kRows; ++i, at += width) weights[step][i] = __ldcs(at);
        inputs[step] = is_inside ? __ldg(&x[column]) : int4{};
      }
#pragma unroll
      for (unsigned step = 0; step < kDepth; ++step) {
#pragma unroll
        for (unsigned i = 0; i < kRows; ++i)
          sums[i] = dot16(weights[step][i], inputs[step], sums[i]);
      }
    }
    if (row == 0) __syncthreads();  // For the zeros. Any earlier, it would hold up the loads.
    add_up(sums, &totals[row]);
  }
  __syncthreads();

#pragma unroll 1
  for (unsigned row = threadIdx.x; row < rows_per_group; row += blockDim.x) {
    const int value = totals[row] >> shift;
    y[first_row + row] = static_cast<signed char>(value < -127 ? -127 : value > 127 ? 127 : value);
  }
}
