#pragma once

#include <sys/resource.h>

#include <cstdint>

#include "heap_in_use.hpp"

namespace halyard::test {

/// While it lives, an allocation fails if the process would then have grown by more than `bytes`.
class MemoryCap {
 public:
  explicit MemoryCap(std::uint64_t bytes) {
    getrlimit(RLIMIT_AS, &before_);
    const rlimit capped{address_space_in_use() + bytes, before_.rlim_max};
    setrlimit(RLIMIT_AS, &capped);
  }
  MemoryCap(const MemoryCap&) = delete;
  MemoryCap& operator=(const MemoryCap&) = delete;
  ~MemoryCap() { setrlimit(RLIMIT_AS, &before_); }

 private:
  rlimit before_{};
};

}  // namespace halyard::test
