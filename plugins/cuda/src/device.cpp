#include "device.hpp"

#include <halyard/os/memory.hpp>

#include <algorithm>
#include <iterator>

namespace halyard::cuda {

Device::Device(const Instance& instance, const HalyardDeviceDesc& desc)
    : adapter(*std::next(instance.adapters.begin(), desc.index)),
      context(instance.cu, adapter.handle()) {
  const Current current(context);
  // Not on first use, since loading a module may wait for running work.
  transfers = std::make_unique<TransferKernels>(*this);
  queues.push_back(std::make_unique<Queue>(context));
  for (const std::string_view name : abi::Items<const char*>(desc.capabilities)) {
    if (name == "transfer-queue") queues.push_back(std::make_unique<Queue>(context));
  }
}

Pool& Device::pool_for(std::uint32_t intent) {
  return intent == HALYARD_INTENT_DEVICE ? device_memory : host_memory;
}

void Device::trim_if_idle() noexcept {
  if (!device_memory.wants_trim() && !host_memory.wants_trim()) return;
  HalyardError ignored;  // A lost device shows in the next call that can fail.
  abi::attempt(&ignored, [&] {
    const Current current(context);
    if (!std::ranges::all_of(queues, &Queue::idle)) return;
    device_memory.trim();
    host_memory.trim();
  });
}

bool Device::describe_heap(std::uint32_t index, HalyardHeap& heap) const noexcept {
  if (index > 1) return false;
  const bool local = index == 0;
  const Pool& pool = local ? device_memory : host_memory;
  heap.device_local = local;
  heap.size = local ? adapter.info().memory_size : os::physical_memory();
  heap.budget = heap.size;
  heap.usage = pool.reserved();
  heap.buffer_bytes = pool.used();
  if (!local) return true;

  HalyardError ignored;  // The heap's size then stands for its budget.
  abi::attempt(&ignored, [&] {
    const Current current(context);
    std::size_t free = 0;
    std::size_t total = 0;
    context.cu.MemGetInfo(&free, &total);
    heap.budget = std::min(heap.size, heap.usage + free);
  });
  return true;
}

void* Device::native(std::string_view name) const {
  if (name == "CUcontext") return context.handle();
  if (name == "CUstream") return queues.front()->stream();
  if (name == "CUstream.transfer") return queues.back()->stream();
  return nullptr;
}

}  // namespace halyard::cuda
