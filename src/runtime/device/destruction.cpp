#include "runtime/device/destruction.hpp"

#include <algorithm>

namespace halyard::detail {

Result<> Destroyable::check_not_destroyed() const {
  if (!destroyed_) return {};
  return fail(ErrorCode::invalid_argument, {name(), " has been destroyed"});
}

void Destroyable::let_go() noexcept {
  // The count can reach zero again, as a mapping holds before it is refused.
  if (--holders_ == 0 && !freed_.exchange(true)) free_memory();
}

Destruction::Pin::Pin(Destruction& owner) : owner_(owner) {
  const std::scoped_lock lock(owner.mutex_);
  began_after_ = owner.destroyed_;
  older_ = std::exchange(owner.newest_, this);
  if (older_ != nullptr) older_->newer_ = this;
}

Destruction::Pin::~Pin() {
  if (owner_.home_.is_an_ancestor()) return;  // DeviceDesc::while_waiting may have forked.
  std::unique_lock lock(owner_.mutex_);
  (newer_ != nullptr ? newer_->older_ : owner_.newest_) = older_;
  if (older_ != nullptr) {
    older_->newer_ = newer_;
    return;
  }
  std::list<Condemned>& all = owner_.condemned_;
  const auto still_pinned = std::ranges::find_if(all, [&](const Condemned& it) {
    return newer_ != nullptr && it.number > newer_->began_after_;
  });
  std::list<Condemned> due;
  due.splice(due.end(), all, all.begin(), still_pinned);
  lock.unlock();
  for (const Condemned& it : due) it.resource->let_go();
}

void Destruction::destroy(std::shared_ptr<Destroyable> resource) {
  Destroyable& it = *resource;
  std::list<Condemned> entry{{std::move(resource)}};
  const Pin pin(*this);  // If it is the only one, its end frees the memory.
  const std::scoped_lock lock(mutex_);
  if (it.destroyed_.exchange(true)) return;
  for (const auto& watcher : std::exchange(it.watchers_, {})) {
    if (const auto flag = watcher.lock()) *flag = true;
  }
  entry.front().number = ++destroyed_;
  condemned_.splice(condemned_.end(), entry);
}

void Destruction::watch(Destroyable& resource, const std::shared_ptr<DestructionFlag>& flag) {
  const std::scoped_lock lock(mutex_);
  if (resource.destroyed_) *flag = true;
  auto& watchers = resource.watchers_;
  if (watchers.size() == watchers.capacity()) {
    std::erase_if(watchers, [](const auto& watcher) { return watcher.expired(); });
    watchers.reserve(2 * watchers.size());
  }
  watchers.push_back(flag);
}

}  // namespace halyard::detail
