#include "runtime/builder.hpp"

#include <algorithm>
#include <system_error>

#include "runtime/failure.hpp"

namespace halyard::detail {
namespace {

/// A failure stays with the pipeline, for whoever asks for it next.
void try_to_build(Pipeline& pipeline) {
  (void)guarded([&] { return pipeline.build(); });
}

}  // namespace

void Builder::start(const std::shared_ptr<Pipeline>& pipeline) {
  if (pipeline->built() == nullptr && !enqueue(pipeline)) try_to_build(*pipeline);
}

Result<> Builder::finish(std::span<const std::shared_ptr<Pipeline>> pipelines,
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
    const auto handle = pipelines[index]->build();
    if (!handle) return fail({Name{"kernel", pipelines[index]->recipe.label}}, handle.error());
    handles[index] = *handle;
  }
  return {};
}

void Builder::stop() {
  {
    const std::scoped_lock lock(mutex_);
    stopping_ = true;
  }
  wake_.notify_all();
  for (std::thread& thread : threads_) thread.join();
  threads_.clear();
}

bool Builder::enqueue(const std::shared_ptr<Pipeline>& pipeline) {
  const std::scoped_lock lock(mutex_);
  if (max_threads_ == 0) max_threads_ = std::clamp(std::thread::hardware_concurrency(), 1U, 16U);
  if (waiting_.size() >= idle_ && threads_.size() < max_threads_) {
    try {
      threads_.emplace_back([this] { work(); });
      ++idle_;
    } catch (const std::system_error&) {
      if (threads_.empty()) return false;
    }
  }
  waiting_.push_back(pipeline);
  wake_.notify_one();
  return true;
}

void Builder::work() {
  std::unique_lock lock(mutex_);
  for (;;) {
    wake_.wait(lock, [&] { return stopping_ || !waiting_.empty(); });
    if (stopping_) return;
    const std::weak_ptr<Pipeline> next = std::move(waiting_.front());
    waiting_.pop_front();
    --idle_;
    lock.unlock();
    if (const auto pipeline = next.lock()) try_to_build(*pipeline);
    lock.lock();
    ++idle_;
  }
}

}  // namespace halyard::detail
