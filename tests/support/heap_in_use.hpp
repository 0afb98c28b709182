#pragma once

#include <malloc.h>
#include <unistd.h>

#include <cstdint>
#include <fstream>

namespace halyard::test {

/// What the whole process has from malloc, the driver included.
inline std::uint64_t heap_in_use() {
#if __GLIBC_PREREQ(2, 33)
  const auto heap = mallinfo2();
#else
  const auto heap = mallinfo();  // NOLINT(concurrency-mt-unsafe): it locks each arena
#endif
  return static_cast<std::uint64_t>(heap.uordblks) + static_cast<std::uint64_t>(heap.hblkhd);
}

/// This includes a software driver's device memory, however it gets that.
inline std::uint64_t address_space_in_use() {
  std::uint64_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  return pages * sysconf(_SC_PAGESIZE);
}

}  // namespace halyard::test
