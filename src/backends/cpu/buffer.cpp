#include "backends/cpu/buffer.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>
#include <string>

#include "backends/cpu/host.hpp"
#include "halyard/backend_failure.hpp"

namespace halyard::cpu {
namespace {

/// Processors fetch cache lines in pairs, and no two buffers should share one.
constexpr std::uint64_t kAlignment = 128;
constexpr std::uint64_t kHugePage = 2 << 20;
/// Asking what the system has left costs little beside first touching this much.
constexpr std::uint64_t kWorthAsking = 16 << 20;

abi::Failure too_little(std::uint64_t bytes, std::uint64_t left, const char* whose) {
  return {HALYARD_OUT_OF_MEMORY, std::to_string(bytes) + " bytes are needed, and " + whose +
                                     " has " + std::to_string(left) + " left"};
}

}  // namespace

void Heap::take(std::uint64_t bytes) {
  if (bytes >= kWorthAsking) {
    const std::uint64_t available = available_memory();
    if (bytes > available) throw too_little(bytes, available, "the system");
  }
  std::uint64_t used = used_;
  do {
    if (bytes > size_ - used) throw too_little(bytes, size_ - used, "the device");
  } while (!used_.compare_exchange_weak(used, used + bytes));
}

void Heap::describe(HalyardHeap& heap) const {
  const std::uint64_t used = used_;
  heap.device_local = 1;
  heap.size = size_;
  heap.budget = used + std::min(size_ - used, available_memory());
  heap.usage = used;
  heap.buffer_bytes = used;
}

Buffer::Buffer(Heap& heap, std::uint64_t size) : heap_(heap), size_(size) {
  heap.take(size);
  const bool huge = size >= kHugePage;
  void* memory = nullptr;
  if (posix_memalign(&memory, huge ? kHugePage : kAlignment, size) != 0) {
    heap.give_back(size);
    throw std::bad_alloc();
  }
  // Streaming through small pages is bound by the TLB. It is only advice, and may be refused.
  if (huge) (void)madvise(memory, size / kHugePage * kHugePage, MADV_HUGEPAGE);
  data_ = static_cast<std::byte*>(memory);
}

Buffer::~Buffer() {
  std::free(data_);
  heap_.give_back(size_);
}

}  // namespace halyard::cpu
