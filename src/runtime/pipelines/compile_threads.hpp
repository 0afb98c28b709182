#pragma once

#include <condition_variable>
#include <deque>
#include <memory>
#include <mutex>
#include <span>
#include <thread>
#include <vector>

#include "runtime/pipelines/pipeline.hpp"

namespace halyard::detail {

/// Builds pipelines on threads that it starts as they are needed.
class CompileThreads {
 public:
  /// Zero is as in DeviceDesc::build_threads. Pipelines that come from a `warm` cache are built in
  /// less time than threads take to start, so it uses only one until a build proves slow.
  CompileThreads(std::uint32_t max_threads, bool warm) : max_threads_(max_threads), warm_(warm) {}
  ~CompileThreads() { stop(); }

  /// A pipeline that is dropped before its turn is never built.
  void start(const std::shared_ptr<Pipeline>& pipeline);
  /// Lists the pipelines' handles, first building those that have none, here and on the threads.
  Result<> finish(std::span<const std::shared_ptr<Pipeline>> pipelines,
                  std::vector<HalyardKernel*>& handles);
  /// Waits for the builds that are under way, and starts no more.
  void stop();

 private:
  /// False if there is no thread to take it.
  bool enqueue(const std::shared_ptr<Pipeline>& pipeline);
  /// Starts threads for what is waiting. It needs the lock.
  void hire();
  Result<HalyardKernel*> build(Pipeline& pipeline);
  void work();

  std::mutex mutex_;
  std::condition_variable wake_;
  std::deque<std::weak_ptr<Pipeline>> waiting_;
  std::vector<std::thread> threads_;
  std::size_t max_threads_;
  bool warm_;
  std::size_t idle_ = 0;
  bool stopping_ = false;
};

}  // namespace halyard::detail
