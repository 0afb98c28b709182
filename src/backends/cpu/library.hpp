#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "halyard/cpu_kernel.h"

namespace halyard::cpu {

/// A shared object loaded from memory. Loading it runs its initialisers.
class Library {
 public:
  explicit Library(std::string_view code);

  /// A function that the object itself exports.
  HalyardCpuKernel find(const char* symbol) const;

 private:
  std::shared_ptr<void> library_;
  std::vector<std::string> functions_;
};

}  // namespace halyard::cpu
