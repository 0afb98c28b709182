#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "instance.hpp"
#include "pool.hpp"
#include "queue.hpp"
#include "spans.hpp"
#include "transfer.hpp"

namespace halyard::cuda {

struct Device {
  Device(const Instance& instance, const HalyardDeviceDesc& desc);

  Pool& pool_for(std::uint32_t intent);
  /// Gives empty blocks back to the driver, unless that would wait for running work.
  void trim_if_idle() noexcept;
  bool describe_heap(std::uint32_t index, HalyardHeap& heap) const noexcept;
  void* native(std::string_view name) const;

  const Adapter& adapter;
  Context context;
  Pool device_memory{context, Memory::device};
  Pool host_memory{context, Memory::host};
  std::unique_ptr<TransferKernels> transfers;
  Clock clock;
  /// By HALYARD_QUEUE_*. They are destroyed first, and wait for the work that uses the rest.
  std::vector<std::unique_ptr<Queue>> queues;
};

}  // namespace halyard::cuda
