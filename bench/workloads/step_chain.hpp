#pragma once

#include <cstdint>
#include <vector>

#include "bench.hpp"
#include "workload.hpp"

/// Chains of dispatches that do next to nothing, which leaves the cost of dispatching them.
namespace halyard::bench {

inline constexpr std::uint32_t kStepKernels = 8;
/// What one group reads, and writes.
inline constexpr std::uint64_t kStepBytes = 256 * sizeof(std::uint32_t);

/// How many dispatches the workloads of steps have.
std::uint32_t step_count(const Bench& bench);

/// kStepKernels specialisations of step.comp that all cost the same.
std::vector<KernelSpec> step_kernels();
/// The same, but each does twice the arithmetic of the one before.
std::vector<KernelSpec> unequal_step_kernels();

struct ChainDesc {
  std::uint32_t length = 0;
  std::uint32_t first_kernel = 0;
  std::uint32_t kernel_stride = 1;  ///< From each step's kernel to the next's, wrapping around.
};

struct ChainEnds {
  BufferId input = 0;
  BufferId output = 0;
};

/// Appends dispatches of one group, each of which reads the buffer that the last one wrote.
ChainEnds add_chain(Workload& workload, const ChainDesc& desc);

}  // namespace halyard::bench
