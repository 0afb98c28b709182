#pragma once

#include <atomic>
#include <mutex>

#include "backends/cpu/task.hpp"

namespace halyard::cpu {

/// Tasks in order, linked through themselves.
class TaskList {
 public:
  TaskList() = default;
  explicit TaskList(Task& only) : first_(&only), last_(&only) { only.next_ready = nullptr; }

  bool empty() const { return first_ == nullptr; }
  Task* front() const { return first_; }

  void push(Task& task) { append(TaskList(task)); }
  void append(TaskList other) {
    if (other.empty()) return;
    (empty() ? first_ : last_->next_ready) = other.first_;
    last_ = other.last_;
  }
  Task* pop() {
    Task* task = first_;
    if (task != nullptr) first_ = task->next_ready;
    return task;
  }

 private:
  Task* first_ = nullptr;
  Task* last_ = nullptr;
};

/// The tasks that are ready for one worker. Any other may add to them, or steal them.
class alignas(2 * kCacheLine) ReadyList {
 public:
  /// Takes no lock. Another thread may have the task already, so it is only good for comparing.
  const Task* peek() const { return front_; }

  void add(TaskList tasks) {
    const std::scoped_lock lock(mutex_);
    tasks_.append(tasks);
    front_ = tasks_.front();
  }

  /// `allowed` is asked once the task is certain.
  template <class Allowed>
  Task* take_if(Allowed allowed) {
    if (peek() == nullptr) return nullptr;
    const std::scoped_lock lock(mutex_);
    if (!allowed()) return nullptr;
    Task* task = tasks_.pop();
    front_.store(tasks_.front(), std::memory_order_relaxed);
    return task;
  }

  /// Set while its worker looks for work, so that nobody need be woken for a task that is added.
  /// The worker looks at the list once more after clearing it.
  std::atomic<bool> is_watched = false;

 private:
  std::atomic<const Task*> front_ = nullptr;
  TaskList tasks_;
  std::mutex mutex_;
};

}  // namespace halyard::cpu
