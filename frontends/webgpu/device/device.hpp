#pragma once

#include <atomic>
#include <future>
#include <memory>
#include <mutex>
#include <string>

#include "base/workers.hpp"
#include "device/instance.hpp"
#include "device/queue.hpp"

namespace halyard::webgpu {

class Device : public Context {
 public:
  /// The caller must give it a handle, or destroy it.
  static Ref<Device> open(Adapter& adapter, const WGPUDeviceDescriptor& descriptor);
  Device(Adapter& adapter, const halyard::Device& opened, const WGPUDeviceDescriptor& descriptor,
         Dialect dialect);

  static Device& of(const Child& child) { return static_cast<Device&>(*child.device); }
  static Device& of(const Queue& its_queue) { return static_cast<Device&>(its_queue.device); }

  /// These count the program's handles to the device and its queue. The device is destroyed when
  /// the last is released, though its objects keep its memory.
  void add_handle();
  void release_handle();
  void destroy();
  /// Whether this process is a forked child, which lacks the device's threads and never destroys
  /// it.
  bool is_inherited() const;

  /// An event for the end of all the work that `fence` is for, or of the device.
  Event event_after(Fence fence, WGPUCallbackMode mode, std::function<void(bool cancelled)> fire,
                    std::shared_ptr<const BufferMapping> unless_ended = nullptr);
  /// Delivers the events that are due, after waiting for one submission or for all. Returns whether
  /// the queue is idle.
  bool poll(bool wait, const std::uint64_t* submission);

  /// Where errors go that have no other callback.
  void log_to(const WGPULoggingCallbackInfo& callback);

  Events& events() const { return instance->events; }

  const Ref<Instance> instance;
  Workers workers;
  Queue queue;
  WGPUFuture lost_future{};

 private:
  struct Loss {
    WGPUDeviceLostReason reason;
    std::string message;
  };

  void listen_for_loss(const WGPUDeviceLostCallbackInfo& callback);
  void lose(Loss loss);
  void log_error(std::string_view message);
  void on_lost(const std::string& message) override {
    lose({WGPUDeviceLostReason_Unknown, message});
  }
  void on_uncaptured(const Failure& failure) override;

  const int process_;
  const bool is_wgpu_;
  const WGPUUncapturedErrorCallbackInfo uncaptured_;
  std::atomic<std::uint32_t> handles_ = 0;
  std::promise<Loss> loss_;
  std::mutex log_mutex_;
  WGPULoggingCallbackInfo log_{};
};

WGPUErrorType error_type_of(Cause cause);

}  // namespace halyard::webgpu
