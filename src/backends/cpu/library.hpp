#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "halyard/cpu_kernel.h"
#include "os/memory_library.hpp"

namespace halyard::cpu {

/// A shared object loaded from memory. Loading it runs its initialisers.
class Library {
 public:
  explicit Library(std::string_view code);

  /// A function that the object itself exports.
  HalyardCpuKernel find(const char* symbol) const;

 private:
  os::MemoryLibrary library_;
  std::vector<std::string> variables_;  ///< The symbols that it exports and that are not code.
};

}  // namespace halyard::cpu
