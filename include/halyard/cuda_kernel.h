/* Helpers for CUDA kernels, which are `extern "C" __global__` functions. The parameters are, in
 * order: a pointer or Binding for each binding, one struct or scalar for any push constants, and a
 * scalar for each specialisation constant. Trailing parameters may be omitted. */
#ifndef HALYARD_CUDA_KERNEL_H
#define HALYARD_CUDA_KERNEL_H

#ifdef __CUDACC__
#include <stdint.h>

namespace halyard {
namespace cuda {

/* A binding with its size. Accesses are not bounds-checked. */
template <class T>
struct Binding {
  T* data; /* Null if the interface marks the binding as unused. */
  uint64_t size_bytes;

  __device__ uint64_t size() const { return size_bytes / sizeof(T); }    /* The element count. */
  __device__ T& operator[](uint64_t index) const { return data[index]; } /* Unchecked access. */
};

/* The entry point's workgroup (shared) memory, which is uninitialised. */
template <class T>
__device__ T* workgroup_memory() {
  extern __shared__ __align__(16) unsigned char halyard_workgroup_memory[];
  return reinterpret_cast<T*>(halyard_workgroup_memory);
}

}  // namespace cuda
}  // namespace halyard
#endif

#endif
