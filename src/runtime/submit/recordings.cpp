#include "runtime/submit/recordings.hpp"

#include <algorithm>

#include "runtime/device/device.hpp"
#include "runtime/timing/profiler.hpp"

namespace halyard::detail {

void Recordings::allow(plan::Rebinding rebinding, std::vector<bool> movable) {
  rebinding_ = std::move(rebinding);
  movable_ = std::move(movable);
}

Result<Recordings::Recording*> Recordings::find(std::uint32_t queue, const Key& key) {
  if (profiler_ != nullptr && recordings_.size() == capacity_) {
    HALYARD_TRY(device_.queues.wait(recordings_.front().last_use));
  }
  for (auto recording = recordings_.end(); recording != recordings_.begin();) {
    --recording;
    if (recording->last_use.queue != queue || recording->key != key) continue;
    if (profiler_ != nullptr) {
      const auto idle = is_idle(*recording);
      HALYARD_TRY(idle);
      if (!*idle) continue;
    }
    std::rotate(recording, recording + 1, recordings_.end());
    return &recordings_.back();
  }
  return nullptr;
}

Result<Recordings::Recording*> Recordings::add(std::uint32_t queue, const Key& key,
                                               const HalyardPlan& plan, Counters& counted) {
  auto handle = take_to_rebind(queue, key);
  HALYARD_TRY(handle);
  const HalyardRebindDesc desc{.struct_size = sizeof(HalyardRebindDesc),
                               .plan = &plan,
                               .commands = abi::array_of(rebinding_.commands),
                               .sets = abi::array_of(rebinding_.sets)};
  if (!*handle || !device_.rebind(handle->get(), desc, counted)) {
    if (!*handle) handle = take_to_record(queue, counted);
    HALYARD_TRY(handle);
    Counters recorded;
    HALYARD_TRY(device_.record(handle->get(), plan, recorded));
    counted += recorded;
    last_recorded_ = recorded;
  }
  recordings_.push_back({.handle = std::move(*handle), .last_use = {.queue = queue}, .key = key});
  return &recordings_.back();
}

Result<Recordings::Handle> Recordings::take_to_rebind(std::uint32_t queue, const Key& key) {
  if (device_.planning.rebinds == 0) return nullptr;
  const bool came_back = std::erase(displaced_, key) > 0;
  if (came_back && recordings_.size() < capacity_) return nullptr;

  for (auto recording = recordings_.begin(); recording != recordings_.end(); ++recording) {
    if (recording->last_use.queue != queue || !differs_only_where_movable(recording->key, key)) {
      continue;
    }
    const auto idle = is_idle(*recording);
    HALYARD_TRY(idle);
    if (!*idle) break;  // The rest were used later still.

    if (displaced_.size() == capacity_) displaced_.erase(displaced_.begin());
    displaced_.push_back(std::move(recording->key));
    Handle handle = std::move(recording->handle);
    recordings_.erase(recording);
    return handle;
  }
  return nullptr;
}

Result<Recordings::Handle> Recordings::take_to_record(std::uint32_t queue, Counters& counted) {
  if (recordings_.size() == capacity_) {
    Recording evicted = std::move(recordings_.front());
    recordings_.erase(recordings_.begin());
    const auto idle = is_idle(evicted);
    HALYARD_TRY(idle);
    if (*idle && evicted.last_use.queue == queue) return std::move(evicted.handle);
  }
  auto handle = device_.create_recording(queue);
  HALYARD_TRY(handle);
  ++counted.allocations;
  return std::move(*handle);
}

Result<bool> Recordings::is_idle(const Recording& recording) {
  auto finished = device_.queues.poll(recording.last_use);
  if (profiler_ != nullptr && finished.value_or(false)) HALYARD_TRY(profiler_->harvest());
  return finished;
}

bool Recordings::differs_only_where_movable(const Key& a, const Key& b) const {
  if (!rebinding_.push && a.push != b.push) return false;
  for (std::size_t slot = 0; slot < a.extents.size(); ++slot) {
    const plan::Extent& from = a.extents[slot];
    const plan::Extent& to = b.extents[slot];
    const bool moves = slot < movable_.size() && movable_[slot];
    if (moves ? from.end - from.begin != to.end - to.begin : from != to) return false;
  }
  return true;
}

}  // namespace halyard::detail
