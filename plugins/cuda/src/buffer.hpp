#pragma once

#include "halyard/backend_array.hpp"
#include "objects.hpp"
#include "pool.hpp"

namespace halyard::cuda {

class Buffer {
 public:
  Buffer(Pool& pool, std::uint64_t size)
      : pool_(pool), size_(size), address_(pool.allocate(size)) {}
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;
  ~Buffer() { pool_.free(address_, size_); }

  CUdeviceptr address() const { return address_; }
  Memory memory() const { return pool_.memory(); }
  void* mapped() const { return memory() == Memory::host ? host_pointer(address_) : nullptr; }

 private:
  Pool& pool_;
  std::uint64_t size_;
  CUdeviceptr address_;
};

/// A range of a plan, in CUDA's terms.
struct Region {
  CUdeviceptr address = 0;
  std::uint64_t size = 0;
  Memory memory = Memory::device;
};

/// A command's range, which is null for a binding that the kernel never uses.
inline Region locate(const HalyardPlan& plan, const HalyardCommand& command, std::uint32_t index) {
  const HalyardRange& range = abi::Items<HalyardRange>(plan.ranges)[command.ranges.first + index];
  if (range.resource == HALYARD_NO_INDEX) return {};
  const HalyardResource& resource = abi::Items<HalyardResource>(plan.resources)[range.resource];
  const Buffer& buffer = from_abi(resource.buffer);
  return {buffer.address() + resource.offset + range.offset, range.size, buffer.memory()};
}

}  // namespace halyard::cuda
