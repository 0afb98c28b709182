#include "runtime/pipelines/compile_threads.hpp"

#include <algorithm>
#include <chrono>
#include <exception>

#include "runtime/handles/failure.hpp"

namespace halyard::detail {
namespace {

constexpr std::chrono::milliseconds kSlowBuild{2};

}  // namespace

void CompileThreads::start(const std::shared_ptr<Pipeline>& pipeline) {
  if (pipeline->built() == nullptr && !enqueue(pipeline)) (void)build(*pipeline);
}

Result<> CompileThreads::finish(std::span<const std::shared_ptr<Pipeline>> pipelines,
                                std::vector<HalyardKernel*>& handles) {
  handles.clear();
  for (const auto& pipeline : pipelines) handles.push_back(pipeline->built());
  auto unbuilt = std::ranges::count(handles, nullptr);
  if (unbuilt == 0) return {};

  // The threads work from the front and this one from the back, so it waits only when they meet.
  for (std::size_t index = 0; unbuilt > 1; ++index) {
    if (handles[index] != nullptr) continue;
    enqueue(pipelines[index]);
    --unbuilt;
  }
  for (std::size_t index = pipelines.size(); index-- > 0;) {
    const auto handle = build(*pipelines[index]);
    if (!handle) return fail({pipelines[index]->name()}, handle.error());
    handles[index] = *handle;
  }
  return {};
}

void CompileThreads::stop() {
  {
    const std::scoped_lock lock(mutex_);
    stopping_ = true;
  }
  wake_.notify_all();
  for (std::thread& thread : threads_) thread.join();
  threads_.clear();
}

bool CompileThreads::enqueue(const std::shared_ptr<Pipeline>& pipeline) {
  const std::scoped_lock lock(mutex_);
  waiting_.push_back(pipeline);
  hire();
  wake_.notify_one();
  return !threads_.empty();
}

void CompileThreads::hire() {
  if (max_threads_ == 0) max_threads_ = std::clamp(std::thread::hardware_concurrency(), 1U, 16U);
  while (!stopping_ && waiting_.size() > idle_ && threads_.size() < (warm_ ? 1 : max_threads_)) {
    try {
      threads_.emplace_back([this] { work(); });
    } catch (const std::exception&) {
      return;  // Fewer threads will do.
    }
    ++idle_;
  }
}

/// A failure also stays with the pipeline, for whoever asks for it next.
Result<HalyardKernel*> CompileThreads::build(Pipeline& pipeline) {
  const auto start = std::chrono::steady_clock::now();
  auto handle = guarded([&] { return pipeline.build(); });
  if (std::chrono::steady_clock::now() - start > kSlowBuild) {
    const std::scoped_lock lock(mutex_);
    warm_ = false;
    hire();
  }
  return handle;
}

void CompileThreads::work() {
  std::unique_lock lock(mutex_);
  for (;;) {
    wake_.wait(lock, [&] { return stopping_ || !waiting_.empty(); });
    if (stopping_) return;
    const std::weak_ptr<Pipeline> next = std::move(waiting_.front());
    waiting_.pop_front();
    --idle_;
    lock.unlock();
    if (const auto pipeline = next.lock()) (void)build(*pipeline);
    lock.lock();
    ++idle_;
  }
}

}  // namespace halyard::detail
