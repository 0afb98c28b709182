#pragma once

#include <memory>
#include <vector>

#include "halyard/device.hpp"
#include "runners/runner.hpp"

namespace halyard::bench {

Kernel create_kernel(const Device& device, const KernelSpec& spec);

/// A Workload's kernels and buffers as Halyard's objects. The workload must outlive it.
class Resources {
 public:
  Resources(const Device& device, const Workload& workload);

  /// By BufferId. That of a transient is empty.
  const std::vector<Range>& ranges() const { return ranges_; }
  const Kernel& kernel(const Step& step) const { return kernels_[step.kernel]; }
  /// Writes the steps into `graph`, and returns a Slot for each buffer of a slot set.
  std::vector<Slot> record(Graph& graph) const;

 private:
  const Workload& workload_;
  std::vector<Kernel> kernels_;
  std::vector<Range> ranges_;
};

std::unique_ptr<Runner> open_halyard_runner(Device device);

}  // namespace halyard::bench
