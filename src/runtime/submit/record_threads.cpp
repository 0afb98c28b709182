#include "runtime/submit/record_threads.hpp"

#include <algorithm>
#include <exception>

namespace halyard::detail {
namespace {

std::uint32_t thread_count(std::uint32_t wanted, const HalyardDeviceInfo& device) {
  if (device.plan_parts != (HALYARD_PLAN_SETS | HALYARD_PLAN_THREADS)) return 1;
  return wanted != 0 ? wanted : std::clamp(std::thread::hardware_concurrency() / 2, 1U, 4U);
}

}  // namespace

RecordThreads::RecordThreads(std::uint32_t wanted, const HalyardDeviceInfo& device)
    : count_(thread_count(wanted, device)),
      table_{sizeof(HalyardThreads), this,
             [](void* self, std::uint32_t count, decltype(Job::task) task, void* argument) {
               Job job{count, task, argument};
               static_cast<RecordThreads*>(self)->run(job);
             }} {}

RecordThreads::~RecordThreads() {
  {
    const std::scoped_lock lock(mutex_);
    stopping_ = true;
  }
  wake_.notify_all();
  for (std::thread& thread : threads_) thread.join();
}

void RecordThreads::run(Job& job) {
  std::unique_lock lock(mutex_);
  if (job_ != nullptr) return take_tasks(&job, lock);

  try {
    while (threads_.size() + 1 < std::min(count_, job.count))
      threads_.emplace_back([this] { work(); });
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): fewer threads will do
  }
  job_ = &job;
  wake_.notify_one();  // Each thread wakes the next, so that this one can start.
  take_tasks(job_, lock);
  job_ = nullptr;
  lock.unlock();
  // What is left is at most one short task on each thread. Sleeping would take as long again.
  while (job.done.load(std::memory_order_acquire) < job.count) std::this_thread::yield();
}

void RecordThreads::take_tasks(Job* const& job, std::unique_lock<std::mutex>& lock) {
  while (job != nullptr && job->taken < job->count) {
    Job& taken = *job;
    const std::uint32_t index = taken.taken++;
    lock.unlock();
    taken.task(taken.argument, index);
    taken.done.fetch_add(1, std::memory_order_release);  // From here on, the job may be gone.
    lock.lock();
  }
}

void RecordThreads::work() {
  std::unique_lock lock(mutex_);
  for (;;) {
    wake_.wait(lock, [&] { return stopping_ || (job_ != nullptr && job_->taken < job_->count); });
    if (stopping_) return;
    if (job_->taken + 1 < job_->count) wake_.notify_one();
    take_tasks(job_, lock);
  }
}

}  // namespace halyard::detail
