#pragma once

#include <unistd.h>

#include <cstdint>

/// The host's memory, for a backend that reports it as a heap.
namespace halyard::os {

/// Returns the size of the machine's physical memory, in bytes.
inline std::uint64_t physical_memory() {
  return static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
}

}  // namespace halyard::os
