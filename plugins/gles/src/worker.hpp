#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>

namespace halyard::gles {

/// The one thread on which a context is current. Other threads hand it tasks, which it runs in
/// order, so they need no context and any that they have of their own is left alone.
class Worker {
 public:
  /// `watch` runs after each task, and then again and again while it returns true and no task has
  /// come. It may block for a moment if it is told that the worker is idle.
  /// Once the process is exiting, `give_up` runs in its place.
  explicit Worker(std::function<bool(bool idle)> watch = {}, std::function<void()> give_up = {});
  /// Finishes the tasks that it has.
  ~Worker();

  /// The task must not throw. It is dropped if the process is exiting.
  void post(std::function<void()> task);
  /// Waits for the task, and throws what it throws.
  void call(const std::function<void()>& task);

 private:
  void push(std::function<void()> task);
  void work();

  std::function<bool(bool)> watch_;
  std::function<void()> give_up_;
  std::mutex mutex_;
  std::condition_variable posted_;
  std::condition_variable called_;
  std::deque<std::function<void()>> tasks_;
  bool stopping_ = false;
  std::thread thread_;
};

}  // namespace halyard::gles
