#include "worker.hpp"

#include <exception>
#include <utility>

#include "failure.hpp"
#include "process_exit.hpp"

namespace halyard::gles {

Worker::Worker(std::function<bool(bool)> watch, std::function<void()> give_up)
    : watch_(std::move(watch)), give_up_(std::move(give_up)), thread_([this] { work(); }) {}

Worker::~Worker() {
  {
    const std::scoped_lock lock(mutex_);
    stopping_ = true;
  }
  posted_.notify_one();
  thread_.join();
}

void Worker::post(std::function<void()> task) {
  push([inner = std::move(task)] {
    if (const DriverUse use; use) inner();
  });
}

void Worker::push(std::function<void()> task) {
  {
    const std::scoped_lock lock(mutex_);
    tasks_.push_back(std::move(task));
  }
  posted_.notify_one();
}

void Worker::call(const std::function<void()>& task) {
  std::exception_ptr thrown;
  bool done = false;
  push([&] {
    try {
      const DriverUse use;
      if (!use) throw Failure(HALYARD_DEVICE_LOST, "the process is exiting");
      task();
    } catch (...) {
      thrown = std::current_exception();
    }
    const std::scoped_lock lock(mutex_);
    done = true;
    called_.notify_all();
  });
  std::unique_lock lock(mutex_);
  called_.wait(lock, [&] { return done; });
  if (thrown) std::rethrow_exception(thrown);
}

void Worker::work() {
  for (bool watching = false;;) {
    std::function<void()> task;
    {
      std::unique_lock lock(mutex_);
      posted_.wait(lock, [&] { return watching || stopping_ || !tasks_.empty(); });
      if (!tasks_.empty()) {
        task = std::move(tasks_.front());
        tasks_.pop_front();
      } else if (stopping_) {
        return;
      }
    }
    if (task) task();
    const DriverUse use;
    watching = use && watch_ && watch_(!task);
    if (!use && give_up_) give_up_();
  }
}

}  // namespace halyard::gles
