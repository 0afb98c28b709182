#include "queue.hpp"

#include <algorithm>
#include <chrono>
#include <iterator>
#include <thread>

#include "halyard/backend_array.hpp"
#include "recording.hpp"

namespace halyard::cuda {
namespace {

using std::chrono::nanoseconds;

// CUDA has no wait with a time limit, so a wait polls. Its naps are a small part of the time that
// it has already waited, which bounds how late it can be.
constexpr nanoseconds kSpin = std::chrono::milliseconds(2);
constexpr nanoseconds kLongestNap = std::chrono::microseconds(500);
constexpr int kNapShare = 128;

}  // namespace

Queue::Queue(const Context& context)
    : context_(context),
      // Non-blocking: it does not wait for other code's work on the default stream.
      stream_(create(context, context.cu.StreamCreate, context.cu.StreamDestroy,
                     CU_STREAM_NON_BLOCKING)) {}

Queue::~Queue() { context_.release(context_.cu.StreamSynchronize, stream()); }

void Queue::follow(Queue& other, std::uint64_t value) {
  std::unique_lock lock(other.mutex_);
  if (value <= other.finished_) return;
  const auto ahead = static_cast<std::ptrdiff_t>(value - other.finished_ - 1);
  CUevent event = std::next(other.unfinished_.begin(), ahead)->get();
  lock.unlock();  // Only a submission records an event again, and there is one at a time.
  context_.cu.StreamWaitEvent(stream(), event, CU_EVENT_WAIT_DEFAULT);
}

void Queue::submit(HalyardArray recordings) {
  CUevent event = spare_event();
  std::uint32_t launched = 0;
  try {
    for (HalyardRecording* recording : abi::Items<HalyardRecording*>(recordings)) {
      from_abi(recording).launch(stream(), launched);
    }
    context_.cu.EventRecord(event, stream());
  } catch (const std::exception& error) {
    if (launched == 0) throw;
    // Launches cannot be taken back. No event covers these, so they must end before their memory.
    context_.cu.StreamSynchronize(stream());
    const auto* failure = dynamic_cast<const Failure*>(&error);
    throw Failure(failure != nullptr ? failure->status : HalyardStatus{HALYARD_OUT_OF_MEMORY},
                  error.what() + (", after " + std::to_string(launched) + " commands had run"));
  }
  const std::scoped_lock lock(mutex_);
  unfinished_.splice(unfinished_.end(), spare_, spare_.begin());
}

/// The first of `spare_`, where it stays until the submission has succeeded.
CUevent Queue::spare_event() {
  std::unique_lock lock(mutex_);
  if (spare_.empty()) {
    lock.unlock();
    auto event = create(context_, context_.cu.EventCreate, context_.cu.EventDestroy,
                        CU_EVENT_DISABLE_TIMING);
    lock.lock();
    spare_.push_back(std::move(event));
  }
  return spare_.front().get();
}

void Queue::retire_finished() {
  while (!unfinished_.empty()) {
    const CUresult result = context_.cu.EventQuery.unchecked(unfinished_.front().get());
    if (result == CUDA_ERROR_NOT_READY) return;
    // Whatever the error, there is no other way to learn that the work has ended.
    if (result != CUDA_SUCCESS) {
      throw Failure(HALYARD_DEVICE_LOST, context_.cu.EventQuery.describe(result));
    }
    spare_.splice(spare_.end(), unfinished_, unfinished_.begin());
    ++finished_;
  }
}

std::uint64_t Queue::poll() {
  const std::scoped_lock lock(mutex_);
  retire_finished();
  return finished_;
}

bool Queue::idle() {
  const std::scoped_lock lock(mutex_);
  retire_finished();
  return unfinished_.empty();
}

bool Queue::wait(std::uint64_t value, std::uint64_t timeout_ns) {
  const auto start = std::chrono::steady_clock::now();
  while (poll() < value) {
    const nanoseconds waited = std::chrono::steady_clock::now() - start;
    if (static_cast<std::uint64_t>(waited.count()) >= timeout_ns) return false;
    if (waited < kSpin) {
      std::this_thread::yield();
    } else {
      std::this_thread::sleep_for(std::min(waited / kNapShare, kLongestNap));
    }
  }
  return true;
}

}  // namespace halyard::cuda
