// Just enough for one kernel's source to be both a CPU payload and CUDA.
//
// KERNEL(name, parameters...) takes the bindings, each as a Binding or a pointer, then the Push
// constants, then the constants. Its body runs for a workgroup: FOR_EACH_INVOCATION is a loop on
// the CPU, and one step of each thread in CUDA. Code outside it may thus run many times.
#pragma once

#include <stdint.h>  // NOLINT(modernize-deprecated-headers): CUDA's own spelling

template <class T>
struct Push {
  T value;
};

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names
/// `index` counts the invocations of the workgroups along x, one workgroup after another.
#define FOR_EACH_INVOCATION(index) \
  for (uint32_t index = first_invocation(), end = end_invocation(); index != end; ++index)

#ifdef __CUDACC__
#include <halyard/cuda_kernel.h>

using halyard::cuda::Binding;
using halyard::cuda::workgroup_memory;

__device__ inline uint32_t first_invocation() {
  return ((blockIdx.x * blockDim.z + threadIdx.z) * blockDim.y + threadIdx.y) * blockDim.x +
         threadIdx.x;
}
__device__ inline uint32_t end_invocation() { return first_invocation() + 1; }
__device__ inline uint32_t groups(int axis) {
  return axis == 0 ? gridDim.x : axis == 1 ? gridDim.y : gridDim.z;
}
__device__ inline void barrier() { __syncthreads(); }
__device__ inline uint32_t atomic_add(uint32_t* to, uint32_t term) { return atomicAdd(to, term); }

#define KERNEL(name, ...) extern "C" __global__ void name(__VA_ARGS__)

#else
#include <atomic>
#include <halyard/cpu_kernel.hpp>
#include <tuple>

template <class T>
using Binding = std::span<T>;

/// Hands out a dispatch's arguments in order, by their types.
struct Arguments {
  template <class T>
  Binding<T> next(Binding<T>*) {
    return halyard::cpu::binding<T>(dispatch, bindings++);
  }
  template <class T>
  T* next(T**) {
    return halyard::cpu::binding<T>(dispatch, bindings++).data();
  }
  template <class T>
  Push<T> next(Push<T>*) {
    return halyard::cpu::push<Push<T> >(dispatch);
  }
  template <class T>
  T next(T*) {
    return halyard::cpu::constant<T>(dispatch, constants++);
  }

  const HalyardCpuDispatch* dispatch;
  std::size_t bindings = 0;
  std::size_t constants = 0;
};

/// Kernels are members of classes derived from this, so they call these as CUDA calls its own.
struct Workgroup {
  uint32_t size() const {
    return dispatch->group_size[0] * dispatch->group_size[1] * dispatch->group_size[2];
  }
  uint32_t first_invocation() const { return halyard::cpu::group_id(dispatch, number)[0] * size(); }
  uint32_t end_invocation() const { return first_invocation() + size(); }
  uint32_t groups(int axis) const { return dispatch->groups[axis]; }
  template <class T>
  T* workgroup_memory() const {
    return static_cast<T*>(scratch);
  }
  static void barrier() {}
  static uint32_t atomic_add(uint32_t* to, uint32_t term) {
    return std::atomic_ref(*to).fetch_add(term);
  }

  const HalyardCpuDispatch* dispatch;
  uint64_t number;
  void* scratch;
};

template <class Kernel, class... Parameters>
void launch(void (Kernel::*run)(Parameters...), Workgroup group, uint64_t end) {
  [[maybe_unused]] Arguments arguments{group.dispatch};
  const std::tuple<Parameters...> values{arguments.next(static_cast<Parameters*>(nullptr))...};
  for (Kernel kernel{group}; kernel.number < end; ++kernel.number) {
    std::apply([&](auto... each) { (kernel.*run)(each...); }, values);
  }
}

#define KERNEL(name, ...)                                                                        \
  struct name##_kernel : Workgroup {                                                             \
    void run(__VA_ARGS__);                                                                       \
  };                                                                                             \
  HALYARD_CPU_KERNEL void name(const HalyardCpuDispatch* dispatch, uint64_t first, uint64_t end, \
                               void* scratch) {                                                  \
    launch(&name##_kernel::run, {dispatch, first, scratch}, end);                                \
  }                                                                                              \
  void name##_kernel::run(__VA_ARGS__)
#endif
// NOLINTEND(bugprone-macro-parentheses)
