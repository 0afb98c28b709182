#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <optional>
#include <vector>

#include "backends/cpu/library.hpp"
#include "halyard/backend.h"

namespace halyard::cpu {

/// A shared object, or one of the program's own functions.
class Module {
 public:
  explicit Module(const HalyardModuleDesc& desc);

  HalyardCpuKernel find(const char* symbol) const {
    return library_ ? library_->find(symbol) : function_;
  }

 private:
  HalyardCpuKernel function_ = nullptr;
  std::optional<Library> library_;
};

struct Kernel {
  explicit Kernel(const HalyardKernelDesc& desc);

  HalyardCpuKernel function;
  std::array<std::uint32_t, 3> group_size;
  std::vector<std::uint64_t> constants;
  /// What a group last took, or zero: the guess for a dispatch that has not yet run.
  std::atomic<float> group_ns = 0;
};

}  // namespace halyard::cpu
