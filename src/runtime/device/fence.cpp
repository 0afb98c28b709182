#include "halyard/fence.hpp"

#include "runtime/device/device.hpp"

namespace halyard {

Result<bool> Fence::poll() const {
  if (!device_) return true;
  return detail::guarded([&] { return device_->queues.poll_all(values_); });
}

Result<> Fence::wait(std::chrono::nanoseconds timeout) const {
  if (!device_) return {};
  return detail::guarded([&] { return device_->queues.wait_all(values_, timeout); });
}

}  // namespace halyard
