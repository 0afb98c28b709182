#pragma once

#include "kernel.hpp"

namespace halyard::cuda {

/// The kernels of transfer.cu. Their bindings are a command's ranges, and a fill's value is pushed.
class TransferKernels {
 public:
  /// The context is current.
  explicit TransferKernels(const Device& device);

  const Kernel& copy() const { return copy_; }
  const Kernel& fill() const { return fill_; }
  Kernel::Groups groups_for(std::uint64_t size) const;

 private:
  Module module_;
  Kernel copy_;
  Kernel fill_;
  std::uint32_t most_groups_;
};

}  // namespace halyard::cuda
