// The calls that ask about the device itself.

#include <string>
#include <vector>

#include "runtime/api/device_impl.hpp"

namespace halyard {

const DeviceInfo& Device::info() const {
  static const DeviceInfo kNothing;
  return state_ ? state_->info : kNothing;
}

Counters Device::counters() const { return state_ ? state_->totals() : Counters{}; }

Result<std::vector<MemoryHeap>> Device::memory() const {
  return with_device(state_, [&]() -> Result<std::vector<MemoryHeap>> {
    state_->queues.collect();
    const detail::BackendDevice& backend = state_->backend;
    std::vector<MemoryHeap> heaps;
    for (std::uint32_t index = 0;; ++index) {
      HalyardHeap heap{.struct_size = sizeof(HalyardHeap)};
      if (backend.table().query_heap(backend.handle(), index, &heap) == 0) return heaps;
      heaps.push_back(
          {heap.device_local != 0, heap.size, heap.budget, heap.usage, heap.buffer_bytes});
    }
  });
}

Result<std::vector<MemoryUse>> Device::memory_by_label() const {
  return with_device(state_,
                     [&]() -> Result<std::vector<MemoryUse>> { return state_->ledger.totals(); });
}

Result<std::vector<WorkerStatistics>> Device::workers() const {
  return with_device(state_, [&]() -> Result<std::vector<WorkerStatistics>> {
    const auto query = state_->backend.table().query_worker;
    std::vector<WorkerStatistics> workers;
    for (std::uint32_t index = 0;; ++index) {
      HalyardWorker it{.struct_size = sizeof(HalyardWorker)};
      if (query == nullptr || query(state_->backend.handle(), index, &it) == 0) return workers;
      workers.push_back({it.busy_ns, it.idle_ns, it.groups, it.steals, it.wake_ups});
    }
  });
}

Result<> Device::wait_idle() const {
  return with_device(state_, [&] { return state_->queues.wait_idle(); });
}

Result<> Device::save_cache() const {
  return with_device(state_, [&] {
    return state_->queues.watch(impl_of(state_).pipelines.cache->save(state_->backend));
  });
}

Result<void*> Device::native(std::string_view name) const {
  return with_device(state_, [&]() -> Result<void*> {
    const auto find = state_->backend.table().native;
    void* object =
        find != nullptr ? find(state_->backend.handle(), std::string(name).c_str()) : nullptr;
    if (object != nullptr) return object;
    return detail::fail(ErrorCode::not_found, {"the backend ", state_->info.backend, " has no ",
                                               detail::Name{"native object", name}});
  });
}

}  // namespace halyard
