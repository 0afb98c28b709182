#pragma once

#include <span>

#include "halyard/cpu_kernel.h"

/// For programs that link matvec_int8.cpp, where others pack it.
HALYARD_CPU_KERNEL void matvec_int8(const HalyardCpuDispatch* dispatch, uint64_t first,
                                    uint64_t end, void* scratch);

namespace matvec {

struct Target {
  const char* name;
  bool is_supported;  ///< By this processor.
  HalyardCpuKernel kernel;
};

/// The best first. matvec_int8 runs the first that is supported.
std::span<const Target> targets();

}  // namespace matvec
