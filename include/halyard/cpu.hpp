#pragma once

#include "halyard/cpu_kernel.h"
#include "halyard/entry_point.hpp"

/// Running an application's own functions as kernels on the CPU backend.
namespace halyard::cpu {

/// Wraps a function as a variant for KernelDesc::raw. Its code must stay loaded while it can run.
inline Variant variant_of(HalyardCpuKernel function) {
  return {
      .name = "function", .format = "cpu-function", .native = reinterpret_cast<void*>(function)};
}

}  // namespace halyard::cpu
