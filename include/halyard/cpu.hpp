#pragma once

#include "halyard/cpu_kernel.h"
#include "halyard/entry_point.hpp"

/// For programs that give the CPU backend functions of their own.
namespace halyard::cpu {

/// A variant for KernelDesc::raw. The function's code must stay loaded while the device can run it.
inline Variant variant_of(HalyardCpuKernel function) {
  return {
      .name = "function", .format = "cpu-function", .native = reinterpret_cast<void*>(function)};
}

}  // namespace halyard::cpu
