/* For CUDA kernels, which are `extern "C" __global__` functions. Their parameters are, in order:
 * each of the entry point's bindings, as a pointer or a Binding; one struct or scalar with the push
 * constants, if there are any; and a scalar for each constant. The last ones may be left out.
 */
#ifndef HALYARD_CUDA_KERNEL_H
#define HALYARD_CUDA_KERNEL_H

#ifdef __CUDACC__
#include <stdint.h>

namespace halyard {
namespace cuda {

/* A binding that knows its size. Nothing contains an access outside it. */
template <class T>
struct Binding {
  T* data; /* Null for a binding that the interface says is never used. */
  uint64_t size_bytes;

  __device__ uint64_t size() const { return size_bytes / sizeof(T); }
  __device__ T& operator[](uint64_t index) const { return data[index]; }
};

/* The entry point's workgroup memory, with any contents. */
template <class T>
__device__ T* workgroup_memory() {
  extern __shared__ __align__(16) unsigned char halyard_workgroup_memory[];
  return reinterpret_cast<T*>(halyard_workgroup_memory);
}

}  // namespace cuda
}  // namespace halyard
#endif

#endif
