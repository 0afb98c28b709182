#include "queue.hpp"

#include <chrono>
#include <utility>

#include "failure.hpp"
#include "process_exit.hpp"

namespace halyard::gles {
namespace {

/// How long a new task may have to wait for a worker that is watching a fence.
constexpr GLuint64 kWatchNanoseconds = 200'000;
/// Longer waits count as endless, so that a deadline cannot overflow.
constexpr std::uint64_t kLongestWait = std::uint64_t{1} << 62;

}  // namespace

void Queue::signal(const Gl& gl, Timed timed) {
  unfinished_.push_back({gl.FenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0), std::move(timed)});
  gl.Flush();
}

bool Queue::watch(const Gl& gl, bool may_block) {
  while (!unfinished_.empty()) {
    const GLuint64 timeout = std::exchange(may_block, false) ? kWatchNanoseconds : 0;
    const GLenum result = gl.ClientWaitSync(unfinished_.front().fence, 0, timeout);
    if (result == GL_TIMEOUT_EXPIRED) return true;
    // The fences of a context that was reset count as passed.
    const bool was_reset = gl.GetGraphicsResetStatus && gl.GetGraphicsResetStatus() != GL_NO_ERROR;
    if (was_reset || result == GL_WAIT_FAILED) {
      lose(was_reset ? "the driver has reset the context" : "waiting for a fence failed");
    } else {
      for (const auto& stamps : unfinished_.front().timed) timer.after_run(gl, *stamps);
    }
    {
      const std::scoped_lock lock(mutex_);
      ++reached_;
    }
    advanced_.notify_all();
    gl.DeleteSync(unfinished_.front().fence);
    unfinished_.pop_front();
  }
  return false;
}

void Queue::lose(const char* reason) {
  const std::scoped_lock lock(mutex_);
  if (!std::exchange(lost_, true)) abi::report(HALYARD_DEVICE_LOST, reason, &reason_);
  advanced_.notify_all();
}

void Queue::require_alive() const {
  if (lost_) throw Failure(HALYARD_DEVICE_LOST, reason_.message);
  if (is_exiting()) throw Failure(HALYARD_DEVICE_LOST, "the process is exiting");
}

std::uint64_t Queue::poll() {
  const std::scoped_lock lock(mutex_);
  require_alive();
  return reached_;
}

bool Queue::wait(std::uint64_t value, std::uint64_t timeout_ns) {
  std::unique_lock lock(mutex_);
  const auto is_over = [&] { return lost_ || is_exiting() || reached_ >= value; };
  if (timeout_ns > kLongestWait) {
    advanced_.wait(lock, is_over);
  } else {
    advanced_.wait_for(lock, std::chrono::nanoseconds(timeout_ns), is_over);
  }
  require_alive();
  return reached_ >= value;
}

}  // namespace halyard::gles
