#pragma once

#include <condition_variable>
#include <cstddef>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace halyard::webgpu {

/// Threads for compiling in the background, which start on demand. They never call the program.
class Workers {
 public:
  explicit Workers(std::size_t most) : most_(most) {}
  ~Workers() { finish(); }

  /// `task` must not throw. After `finish`, it runs on the calling thread.
  void run(std::function<void()> task);
  /// Waits for every task, and ends the threads.
  void finish();

 private:
  void serve();

  const std::size_t most_;
  std::mutex mutex_;
  std::condition_variable wake_;
  std::deque<std::function<void()>> tasks_;
  std::vector<std::thread> threads_;
  std::size_t idle_ = 0;
  bool finished_ = false;
};

}  // namespace halyard::webgpu
