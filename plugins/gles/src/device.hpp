#pragma once

#include <atomic>
#include <functional>

#include "context.hpp"
#include "queue.hpp"
#include "worker.hpp"

namespace halyard::gles {

/// A context, and the thread that every call to it is made on. Any thread may use a Device.
class Device {
 public:
  Device(const Instance& instance, const HalyardDeviceDesc& desc);
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  ~Device();

  /// Runs `task` on the context's thread, after what was submitted has reached the driver.
  void call(const std::function<void(Context&)>& task) {
    worker_.call([&] { task(*context_); });
  }
  /// The same for deleting an object, but without waiting.
  template <class Object>
  void retire(void* object) {
    worker_.post([object] { delete static_cast<Object*>(object); });
  }
  /// Returns before the driver has seen the work, so a failure there loses the device.
  void submit(const HalyardSubmitDesc& desc);

  const Context& context() const { return *context_; }

  Queue queue;
  std::atomic<std::uint64_t> bytes_in_use = 0;  ///< By buffers and textures.

 private:
  Context* context_ = nullptr;  ///< The worker deletes it, or at exit nothing does.
  Worker worker_;
};

}  // namespace halyard::gles
