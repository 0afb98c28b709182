#include "heap_watch.hpp"

#include <malloc.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <mutex>
#include <new>

namespace halyard::bench {
namespace {

struct Tally {
  std::uint64_t allocations = 0;
  std::int64_t bytes = 0;
  std::int64_t peak_bytes = 0;
};

// Timed code runs with no watch, and then pays for one load.
constinit std::atomic<bool> watching = false;
constinit std::mutex mutex;
constinit Tally tally;

void* count_new(void* block) {
  if (block == nullptr) throw std::bad_alloc();
  if (watching.load(std::memory_order_relaxed)) {
    const std::scoped_lock lock(mutex);
    ++tally.allocations;
    tally.bytes += static_cast<std::int64_t>(malloc_usable_size(block));
    tally.peak_bytes = std::max(tally.peak_bytes, tally.bytes);
  }
  return block;
}

void count_and_free(void* block) {
  if (watching.load(std::memory_order_relaxed)) {
    const std::scoped_lock lock(mutex);
    tally.bytes -= static_cast<std::int64_t>(malloc_usable_size(block));
  }
  std::free(block);
}

}  // namespace

HeapWatch::HeapWatch() {
  const std::scoped_lock lock(mutex);
  tally = {};
  watching = true;
}

HeapWatch::~HeapWatch() { watching = false; }

std::uint64_t HeapWatch::allocations() const {
  const std::scoped_lock lock(mutex);
  return tally.allocations;
}

std::uint64_t HeapWatch::peak_bytes() const {
  const std::scoped_lock lock(mutex);
  return tally.peak_bytes;
}

}  // namespace halyard::bench

// The standard library's array and nothrow forms call these.

void* operator new(std::size_t size) {
  return halyard::bench::count_new(std::malloc(std::max<std::size_t>(size, 1)));
}
void* operator new(std::size_t size, std::align_val_t alignment) {
  return halyard::bench::count_new(memalign(static_cast<std::size_t>(alignment), size));
}
void operator delete(void* block) noexcept { halyard::bench::count_and_free(block); }
void operator delete(void* block, std::size_t) noexcept { operator delete(block); }
void operator delete(void* block, std::align_val_t) noexcept { operator delete(block); }
void operator delete(void* block, std::size_t, std::align_val_t) noexcept {
  operator delete(block);
}
