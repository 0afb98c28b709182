#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "buffer.hpp"
#include "halyard/backend_profiling.h"
#include "module.hpp"

namespace halyard::cuda {

/// A function whose parameters are known to match an entry point's interface.
class Kernel {
 public:
  using Groups = std::array<std::uint32_t, 3>;

  /// The context is current. `desc.module` is not used.
  Kernel(const Device& device, const Module& module, const HalyardKernelDesc& desc);

  /// The values of all parameters, with the constants in place and the rest zero. The calls below
  /// work on a copy of this.
  std::span<const std::byte> blank_arguments() const { return blank_; }
  void set_binding(std::byte* arguments, std::uint32_t index, const Region& region) const;
  void set_push(std::byte* arguments, std::span<const std::byte> push) const;

  /// The result points into `pointers`, which it fills with pointers into `arguments`.
  CUDA_KERNEL_NODE_PARAMS launch(Groups groups, std::byte* arguments,
                                 std::vector<void*>& pointers) const;

  void list_statistics(const Functions& cu, void (*receive)(void*, const HalyardCodeStatistic*),
                       void* context) const;

 private:
  struct Parameter {
    std::size_t offset = 0;
    std::size_t size = 0;
  };

  void find_parameters(const Functions& cu);
  void match_parameters(const HalyardKernelDesc& desc);
  void fit_group(const Device& device) const;
  /// Does nothing for a parameter that the kernel leaves out.
  void set(std::byte* arguments, std::size_t index, std::span<const std::byte> value) const;

  CUfunction function_;
  Groups group_size_;
  std::uint32_t shared_bytes_;
  std::uint32_t bindings_;
  std::vector<Parameter> parameters_;
  std::vector<std::byte> blank_;
};

}  // namespace halyard::cuda
