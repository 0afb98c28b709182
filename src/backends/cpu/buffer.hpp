#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>

#include "halyard/backend.h"

namespace halyard::cpu {

/// The memory that a device's buffers may take. The system promises more than it has, and ends a
/// process that takes it at its word, so running out is caught here.
class Heap {
 public:
  explicit Heap(std::uint64_t size) : size_(size) {}

  void take(std::uint64_t bytes);
  void give_back(std::uint64_t bytes) { used_ -= bytes; }
  void describe(HalyardHeap& heap) const;

 private:
  std::uint64_t size_;
  std::atomic<std::uint64_t> used_ = 0;
};

class Buffer {
 public:
  Buffer(Heap& heap, std::uint64_t size);
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;
  ~Buffer();

  std::byte* data() const { return data_; }

 private:
  Heap& heap_;
  std::uint64_t size_;
  std::byte* data_ = nullptr;
};

}  // namespace halyard::cpu
