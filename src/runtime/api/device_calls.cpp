// The calls that ask about the device itself.

#include <string>
#include <vector>

#include "runtime/api/device_impl.hpp"
#include "runtime/handles/internals.hpp"

namespace halyard {
namespace detail {
namespace {

/// Runs the callbacks that are due after `advance`, even if that fails. It keeps the device, as a
/// callback may drop the caller's handle.
template <class Advance>
Result<std::size_t> deliver_after(const std::shared_ptr<DeviceState>& handle, Advance advance) {
  if (!handle) return empty_handle("Device");
  const std::shared_ptr<DeviceState> device = handle;  // NOLINT(performance-*): see above
  const Result<> advanced = guarded([&] { return advance(device->queues); });
  HALYARD_TRY(device->queues.check_not_inherited());
  const std::size_t pending = impl_of(device).callbacks.deliver();
  HALYARD_TRY(advanced);
  return pending;
}

}  // namespace
}  // namespace detail

using namespace detail;

const DeviceInfo& Device::info() const {
  static const DeviceInfo kNothing;
  return state_ ? state_->info : kNothing;
}

Counters Device::counters() const { return state_ ? state_->totals() : Counters{}; }

Result<std::vector<MemoryHeap>> Device::memory() const {
  return with_device(state_, [&]() -> Result<std::vector<MemoryHeap>> {
    state_->queues.collect();
    const BackendDevice& backend = state_->backend;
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

Result<> Device::on_done(const Fence& fence, std::function<void(const Result<>&)> callback) const {
  return guarded([&]() -> Result<> {
    if (!state_) return empty_handle("Device");
    HALYARD_TRY(state_->queues.check_not_inherited());
    if (!callback) return fail(ErrorCode::invalid_argument, {"on_done is given no callback"});
    const DeviceState* owner = Internals::device(fence);
    if (owner != nullptr && owner != state_.get()) return other_device({"the fence"});
    impl_of(state_).callbacks.add(Internals::values(fence), std::move(callback));
    return {};
  });
}

Result<std::size_t> Device::poll() const {
  return deliver_after(state_, [](Queues& queues) -> Result<> {
    HALYARD_TRY(queues.poll_all(queues.submitted()));
    return {};
  });
}

Result<> Device::wait_idle() const {
  HALYARD_TRY(deliver_after(state_, [](Queues& queues) { return queues.wait_idle(); }));
  return {};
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
    return fail(ErrorCode::not_found,
                {"the backend ", state_->info.backend, " has no ", Name{"native object", name}});
  });
}

}  // namespace halyard
