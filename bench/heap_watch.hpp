#pragma once

#include <cstdint>

namespace halyard::bench {

/// Watches the global operator new, on every thread and in every library, for as long as it lives.
/// It does not see malloc, which is what drivers use. There is at most one at a time.
class HeapWatch {
 public:
  HeapWatch();
  HeapWatch(const HeapWatch&) = delete;
  HeapWatch& operator=(const HeapWatch&) = delete;
  ~HeapWatch();

  std::uint64_t allocations() const;
  /// The most by which the bytes in use have exceeded those at the start.
  std::uint64_t peak_bytes() const;
};

}  // namespace halyard::bench
