#pragma once

#include <list>
#include <memory>
#include <mutex>
#include <span>

#include "plan/instrumentation.hpp"
#include "runtime/resources/buffer.hpp"

namespace halyard::detail {

/// The stripes that timed variants write, in device memory. Submissions run one after another, so
/// any number can share them: each is followed by a Collector.
class ClockBuffer {
 public:
  /// A recording that copies the stripes to the host, and zeroes them for the next submission.
  struct Collector {
    Allocation read_back;
    Owned<HalyardRecording> recording;

    std::span<const plan::Stripe> stripes() const;
  };
  /// Collectors move between lists, so that giving one back cannot fail.
  using Collectors = std::list<Collector>;

  /// Its size for this many stripes, which may be more than a buffer can have.
  static std::uint64_t size_for(std::uint64_t stripes);
  /// `buffer` holds zeros.
  explicit ClockBuffer(std::shared_ptr<BufferState> buffer) : buffer_(std::move(buffer)) {}

  std::uint64_t size() const { return buffer_->memory.size; }
  std::uint64_t address() const { return buffer_->memory.address + padding(); }

  // Any thread may call these. A list has one Collector.
  Result<Collectors> take();
  void give_back(Collectors& collectors);

 private:
  /// Before the first stripe, whose address has its low bits clear.
  std::uint64_t padding() const { return -buffer_->memory.address % sizeof(plan::Stripe); }

  std::shared_ptr<BufferState> buffer_;
  std::mutex mutex_;
  Collectors idle_;
};

}  // namespace halyard::detail
