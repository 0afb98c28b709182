#pragma once

#include <memory>

#include "runtime/device/memory_ledger.hpp"
#include "runtime/device/queues.hpp"

namespace halyard::detail {

class Retire {
 public:
  Retire() = default;
  explicit Retire(Queues& queues) : queues_(&queues) {}

  void operator()(HalyardBuffer* it) const { queues_->retire(HALYARD_OBJECT_BUFFER, it); }
  void operator()(HalyardLayout* it) const { queues_->retire(HALYARD_OBJECT_LAYOUT, it); }
  void operator()(HalyardModule* it) const { queues_->retire(HALYARD_OBJECT_MODULE, it); }
  void operator()(HalyardKernel* it) const { queues_->retire(HALYARD_OBJECT_KERNEL, it); }
  void operator()(HalyardGroup* it) const { queues_->retire(HALYARD_OBJECT_GROUP, it); }
  void operator()(HalyardRecording* it) const { queues_->retire(HALYARD_OBJECT_RECORDING, it); }
  void operator()(HalyardTexture* it) const { queues_->retire(HALYARD_OBJECT_TEXTURE, it); }
  void operator()(HalyardView* it) const { queues_->retire(HALYARD_OBJECT_VIEW, it); }
  void operator()(HalyardSampler* it) const { queues_->retire(HALYARD_OBJECT_SAMPLER, it); }
  void operator()(HalyardSurface* it) const { queues_->retire(HALYARD_OBJECT_SURFACE, it); }
  void operator()(HalyardSwapchain* it) const { queues_->retire(HALYARD_OBJECT_SWAPCHAIN, it); }

 private:
  Queues* queues_ = nullptr;
};

/// A backend's object, destroyed once it is dropped and the device can no longer be using it. It
/// does not keep the device alive: its holder does, or is part of the device.
template <class Object>
using Owned = std::unique_ptr<Object, Retire>;

/// A backend's buffer.
struct Allocation {
  Owned<HalyardBuffer> buffer;
  std::uint64_t size = 0;
  std::byte* mapped = nullptr;
  std::uint64_t address = 0;
  MemoryLedger::Entry entry{};
};

}  // namespace halyard::detail
