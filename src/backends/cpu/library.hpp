#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include "halyard/cpu_kernel.h"

namespace halyard::cpu {

#if defined(__x86_64__)
inline constexpr const char* kLibraryFormat = "elf-x86_64";
#elif defined(__aarch64__)
inline constexpr const char* kLibraryFormat = "elf-aarch64";
#else
#error "The CPU backend has no payload format for this processor."
#endif

/// A shared object loaded from memory. Loading it runs its initialisers.
class Library {
 public:
  explicit Library(std::span<const std::byte> code);

  /// A function that the object itself exports.
  HalyardCpuKernel find(const char* symbol) const;

 private:
  std::unique_ptr<void, int (*)(void*)> handle_;
};

}  // namespace halyard::cpu
