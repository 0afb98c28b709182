#include "backends/cpu/buffer.hpp"

#include <algorithm>
#include <string>

#include "halyard/backend_failure.hpp"
#include "os/machine.hpp"
#include "os/pages.hpp"

namespace halyard::cpu {
namespace {

/// Processors fetch cache lines in pairs, and no two buffers should share one.
constexpr std::uint64_t kAlignment = 128;
/// Asking what the system has left costs little beside first touching this much.
constexpr std::uint64_t kWorthAsking = 16 << 20;

abi::Failure too_little(std::uint64_t bytes, std::uint64_t left, const char* whose) {
  return {HALYARD_OUT_OF_MEMORY, std::to_string(bytes) + " bytes are needed, and " + whose +
                                     " has " + std::to_string(left) + " left"};
}

}  // namespace

void Heap::take(std::uint64_t bytes) {
  if (bytes >= kWorthAsking) {
    const std::uint64_t available = os::available_memory();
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
  heap.budget = used + std::min(size_ - used, os::available_memory());
  heap.usage = used;
  heap.buffer_bytes = used;
}

Buffer::Buffer(Heap& heap, std::uint64_t size) : heap_(heap), size_(size) {
  heap.take(size);
  data_ = static_cast<std::byte*>(os::allocate_pages(size, kAlignment));
  if (data_ != nullptr) return;
  heap.give_back(size);
  throw std::bad_alloc();
}

Buffer::~Buffer() {
  os::free_pages(data_);
  heap_.give_back(size_);
}

}  // namespace halyard::cpu
