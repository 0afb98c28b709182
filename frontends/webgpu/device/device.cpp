#include "device/device.hpp"

#include <unistd.h>

#include <algorithm>
#include <thread>
#include <tuple>
#include <utility>

#include "base/log.hpp"
#include "device/closing.hpp"
#include "rules/limits.hpp"

namespace halyard::webgpu {
namespace {

constexpr unsigned kMostWorkers = 8;

Caps caps_for(const DeviceInfo& info, const WGPUDeviceDescriptor& descriptor, Dialect dialect) {
  const auto wanted =
      items_of(descriptor.requiredFeatures, descriptor.requiredFeatureCount, "requiredFeatures");
  return {info, Features::of(info).subset(wanted),
          choose_limits(limits_of(info), descriptor.requiredLimits, dialect.is_wgpu),
          dialect.lenient, dialect.waives};
}

}  // namespace

WGPUErrorType error_type_of(Cause cause) {
  if (cause == Cause::validation) return WGPUErrorType_Validation;
  return cause == Cause::out_of_memory ? WGPUErrorType_OutOfMemory : WGPUErrorType_Internal;
}

Ref<Device> Device::open(Adapter& adapter, const WGPUDeviceDescriptor& descriptor) {
  const Dialect dialect(adapter.instance->dialect, descriptor.nextInChain);
  auto device = Ref<Device>::make(adapter, adapter.take(), descriptor, dialect);
  device->listen_for_loss(descriptor.deviceLostCallbackInfo);
  close_at_exit(*device);
  return device;
}

Device::Device(Adapter& adapter, const halyard::Device& opened,
               const WGPUDeviceDescriptor& descriptor, Dialect dialect)
    : Context(label_of(&descriptor), opened, caps_for(opened.info(), descriptor, dialect),
              adapter.instance->settings),
      instance(adapter.instance),
      workers(std::clamp(std::thread::hardware_concurrency(), 1U, kMostWorkers)),
      queue(*this, workers),
      process_(getpid()),
      is_wgpu_(dialect.is_wgpu),
      uncaptured_(descriptor.uncapturedErrorCallbackInfo) {}

void Device::listen_for_loss(const WGPUDeviceLostCallbackInfo& callback) {
  const std::shared_future<Loss> loss = loss_.get_future();
  const auto wait = [loss](std::chrono::nanoseconds timeout) {
    return loss.wait_for(timeout) == std::future_status::ready;
  };
  const auto fire = [self = Ref(this), loss, callback](bool cancelled) {
    const Loss it = cancelled
                        ? Loss{WGPUDeviceLostReason_CallbackCancelled, "the instance was released"}
                        : loss.get();
    // wgpu-native calls it only for a failure, and its programs may have freed it by now.
    if (callback.callback == nullptr ||
        (self->is_wgpu_ && it.reason != WGPUDeviceLostReason_Unknown))
      return;
    const WGPUDevice handle = self->handles_ > 0 ? handle_of(self.get()) : nullptr;
    callback.callback(&handle, it.reason, view_of(it.message), callback.userdata1,
                      callback.userdata2);
  };
  lost_future = events().add({callback.mode, this, wait, fire});
}

void Device::add_handle() {
  add_ref();
  if (handles_++ == 0) events().add_listener();
}

bool Device::is_inherited() const { return getpid() != process_; }

void Device::release_handle() {
  if (--handles_ == 0) {
    if (is_inherited()) return;
    destroy();
    events().remove_listener();
  }
  release();
}

void Device::destroy() {
  if (is_inherited()) return;
  guard("destroying", *this, [&] { queue.locked([](Timeline& timeline) { timeline.flush(); }); });
  std::ignore = native.wait_idle();  // It fails only if there is nothing left to wait for.
  close(*this);
  lose({WGPUDeviceLostReason_Destroyed, "the device was destroyed"});
  queue.cache.clear();
  forget_contents();
}

void Device::lose(Loss loss) {
  if (!mark_lost()) return;
  if (loss.reason == WGPUDeviceLostReason_Unknown) log_error(loss.message);
  loss_.set_value(std::move(loss));
  events().process_spontaneous();
}

void Device::log_to(const WGPULoggingCallbackInfo& callback) {
  const std::scoped_lock lock(log_mutex_);
  log_ = callback;
}

void Device::log_error(std::string_view message) {
  constexpr std::uint32_t kError = 4;  // Dawn's WGPULoggingType_Error.
  std::unique_lock lock(log_mutex_);
  const WGPULoggingCallbackInfo log = log_;
  lock.unlock();
  if (log.callback == nullptr) return write_log(WGPULogLevel_Error, message);
  log.callback(kError, view_of(message), log.userdata1, log.userdata2);
}

void Device::on_uncaptured(const Failure& failure) {
  if (uncaptured_.callback == nullptr) return log_error(failure.message);
  const WGPUDevice handle = handle_of(this);
  uncaptured_.callback(&handle, error_type_of(failure.cause), view_of(failure.message),
                       uncaptured_.userdata1, uncaptured_.userdata2);
}

Event Device::event_after(Fence fence, WGPUCallbackMode mode, std::function<void(bool)> fire,
                          std::shared_ptr<const BufferMapping> unless_ended) {
  const auto wait = [fence,
                     unless_ended = std::move(unless_ended)](std::chrono::nanoseconds timeout) {
    if (unless_ended && unless_ended->ended) return true;
    if (timeout.count() == 0) return fence.poll().value_or(true);
    const Result<> done = fence.wait(timeout);
    return done || done.error().code != ErrorCode::timeout;
  };
  const auto report_then_fire = [self = Ref(this), fence, fire = std::move(fire)](bool cancelled) {
    self->guard("waiting for", *self, [&] { must(fence.poll()); });
    fire(cancelled);
  };
  return {mode, this, wait, report_then_fire};
}

bool Device::poll(bool wait, const std::uint64_t* submission) {
  bool is_idle = true;
  guard("polling", *this, [&] {
    const auto [awaited, last] = queue.locked([&](const Timeline& timeline) {
      return std::pair(submission != nullptr ? timeline.numbered(*submission) : timeline.last(),
                       timeline.last());
    });
    if (wait) must(awaited.wait());
    must(native.poll());
    is_idle = must(last.poll());
  });
  events().process_for(this);
  return is_idle;
}

}  // namespace halyard::webgpu
