#include "base/workers.hpp"

#include <utility>

namespace halyard::webgpu {

void Workers::run(std::function<void()> task) {
  std::unique_lock lock(mutex_);
  if (finished_) {
    lock.unlock();
    return task();
  }
  if (tasks_.size() >= idle_ && threads_.size() < most_) threads_.emplace_back([this] { serve(); });
  tasks_.push_back(std::move(task));
  wake_.notify_one();
}

void Workers::finish() {
  std::unique_lock lock(mutex_);
  finished_ = true;
  std::vector<std::thread> threads = std::exchange(threads_, {});
  lock.unlock();
  wake_.notify_all();
  for (std::thread& thread : threads) thread.join();
}

void Workers::serve() {
  for (;;) {
    std::unique_lock lock(mutex_);
    ++idle_;
    wake_.wait(lock, [this] { return finished_ || !tasks_.empty(); });
    --idle_;
    if (tasks_.empty()) return;
    const std::function<void()> task = std::move(tasks_.front());
    tasks_.pop_front();
    lock.unlock();
    task();
  }
}

}  // namespace halyard::webgpu
