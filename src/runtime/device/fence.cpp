#include "halyard/fence.hpp"

#include "runtime/device/device.hpp"

namespace halyard {

Result<bool> Fence::poll() const {
  if (!device_) return true;
  return detail::guarded([&] { return device_->queues.poll({queue_, value_}); });
}

Result<> Fence::wait(std::chrono::nanoseconds timeout) const {
  if (!device_) return {};
  return detail::guarded([&] { return device_->queues.wait({queue_, value_}, timeout); });
}

}  // namespace halyard
