#pragma once

#include <vk_mem_alloc.h>

#include <atomic>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "backends/vulkan/buffer.hpp"
#include "backends/vulkan/clocks.hpp"
#include "backends/vulkan/filler.hpp"
#include "backends/vulkan/instance.hpp"
#include "backends/vulkan/queue.hpp"
#include "backends/vulkan/sampled_shapes.hpp"

namespace halyard::vulkan {

struct Device {
  Device(const Instance& owner, const HalyardDeviceDesc& desc);
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  ~Device();

  /// False if it has no heap of that index.
  bool describe_heap(std::uint32_t index, HalyardHeap& heap) const;
  std::uint32_t heap_of(const VmaAllocationInfo& allocation) const {
    return adapter.memory.memoryTypes[allocation.memoryType].heapIndex;
  }
  /// As `check`, for VMA, which passes a lost device off as a lack of memory.
  void check_allocation(VkResult result, const char* call) const;
  /// Names an object for debuggers and validation messages.
  void set_label(VkObjectType type, void* object, const char* label) const noexcept;
  std::vector<std::byte> export_cache() const;
  /// Null for a name that it does not know.
  void* native(std::string_view name) const;
  /// A buffer that holds the byte n at offset n, made on first use.
  VkBuffer byte_table(HalyardCounters& counters);

  const Instance& instance;
  const Adapter& adapter;
  Features features;  ///< Those that are on.
  RootOwner<VkDevice> handle;
  DeviceFunctions vk;
  Clocks clocks;
  bool labels_commands;
  std::unique_ptr<VmaAllocator_T, void (*)(VmaAllocator)> allocator;
  std::vector<Queue> queues;                        ///< By HALYARD_QUEUE_*.
  Owner<VkPipelineCache> cache;                     ///< Empty unless it is to be exported.
  mutable std::atomic<std::uint32_t> samplers = 0;  ///< Alive.
  std::unique_ptr<Filler> filler;                   ///< Null on most drivers.
  std::atomic<std::uint64_t> host_buffers_made = 0;
  mutable SampledShapes sampled_shapes;

 private:
  std::mutex byte_table_mutex_;
  std::optional<Buffer> byte_table_;
};

}  // namespace halyard::vulkan
