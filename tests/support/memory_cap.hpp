#pragma once

#include <sys/resource.h>
#include <unistd.h>

#include <cstdint>
#include <fstream>

namespace halyard::test {

/// While it lives, an allocation fails if the process would then have grown by more than `bytes`.
class MemoryCap {
 public:
  explicit MemoryCap(std::uint64_t bytes) {
    std::uint64_t pages = 0;
    std::ifstream("/proc/self/statm") >> pages;
    getrlimit(RLIMIT_AS, &before_);
    const rlimit capped{(pages * getpagesize()) + bytes, before_.rlim_max};
    setrlimit(RLIMIT_AS, &capped);
  }
  MemoryCap(const MemoryCap&) = delete;
  MemoryCap& operator=(const MemoryCap&) = delete;
  ~MemoryCap() { setrlimit(RLIMIT_AS, &before_); }

 private:
  rlimit before_{};
};

}  // namespace halyard::test
