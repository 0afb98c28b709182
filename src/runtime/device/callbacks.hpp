#pragma once

#include <functional>
#include <list>
#include <mutex>
#include <utility>

#include "halyard/device.hpp"
#include "runtime/device/queues.hpp"

namespace halyard::detail {

/// The application's callbacks that wait for work to finish, or for the device to be lost. It
/// neither starts a thread nor waits: they run only in `deliver` and `close`, with no lock held.
class Callbacks {
 public:
  using OnDone = std::function<void(const Result<>&)>;
  using OnLost = decltype(DeviceDesc::on_lost);

  explicit Callbacks(Queues& queues) : queues_(queues) {}

  /// Before any other thread can see the device.
  void set_on_lost(OnLost on_lost) noexcept { on_lost_ = std::move(on_lost); }
  void add(const Queues::Values& after, OnDone callback);
  /// Runs those whose work is known to have finished, or all if the device is lost. Returns how
  /// many are left.
  std::size_t deliver();
  /// Waits for all work and runs all that are left. Nothing can add another by then.
  void close() noexcept;

 private:
  struct Waiting {
    Queues::Values after;
    OnDone callback;
  };

  void report_loss(LossReason reason, std::string_view message);

  Queues& queues_;
  std::mutex mutex_;
  OnLost on_lost_;
  std::list<Waiting> pending_;
  /// They are taken one at a time, so that they stay in order if one of them delivers too.
  std::list<Waiting> due_;
};

}  // namespace halyard::detail
