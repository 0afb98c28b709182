// A device's own functions, and its queue's.

#include <cstring>

#include "api/calls.hpp"
#include "rules/enums.hpp"
#include "rules/limits.hpp"

using namespace halyard::webgpu;

void wgpuDeviceDestroy(WGPUDevice device) { Ref(from(device))->destroy(); }

WGPUStatus wgpuDeviceGetAdapterInfo(WGPUDevice device, WGPUAdapterInfo* adapterInfo) {
  return write_adapter_info(from(device)->caps.info, adapterInfo);
}

void wgpuDeviceGetFeatures(WGPUDevice device, WGPUSupportedFeatures* features) {
  write_features(from(device)->caps.features.list(), features);
}

WGPUBool wgpuDeviceHasFeature(WGPUDevice device, WGPUFeatureName feature) {
  return static_cast<WGPUBool>(from(device)->caps.features.answers_to(feature));
}

WGPUStatus wgpuDeviceGetLimits(WGPUDevice device, WGPULimits* limits) {
  return status_of(logged("getting limits", [&] {
    write_limits(from(device)->caps.limits, required(limits, "the result"));
  }));
}

WGPUFuture wgpuDeviceGetLostFuture(WGPUDevice device) { return from(device)->lost_future; }

WGPUQueue wgpuDeviceGetQueue(WGPUDevice device) {
  from(device)->add_handle();
  return handle_of(&from(device)->queue);
}

void wgpuDevicePushErrorScope(WGPUDevice device, WGPUErrorFilter filter) {
  Device& self = *from(device);
  self.guard("pushing an error scope on", self, [&] {
    using enum Cause;
    self.push_error_scope(
        convert("the filter", filter, validation, std::array{validation, out_of_memory, internal}));
  });
}

WGPUFuture wgpuDevicePopErrorScope(WGPUDevice device, WGPUPopErrorScopeCallbackInfo callbackInfo) {
  auto status = WGPUPopErrorScopeStatus_Success;
  auto type = WGPUErrorType_NoError;
  std::string message;
  try {
    if (const auto failure = from(device)->pop_error_scope()) {
      type = error_type_of(failure->cause);
      message = failure->message;
    }
  } catch (...) {
    status = WGPUPopErrorScopeStatus_Error;
    message = current_failure().message;
  }
  const auto fire = [=](bool cancelled) {
    if (!cancelled) return call_back(callbackInfo, status, type, view_of(message));
    call_back(callbackInfo, WGPUPopErrorScopeStatus_CallbackCancelled, WGPUErrorType_NoError,
              view_of(kCancelled));
  };
  return from(device)->events().add(
      {.mode = callbackInfo.mode, .device = from(device), .fire = fire});
}

WGPUBool wgpuDevicePoll(WGPUDevice device, WGPUBool wait,
                        const WGPUSubmissionIndex* submissionIndex) {
  return static_cast<WGPUBool>(Ref(from(device))->poll(wait != 0, submissionIndex));
}

void wgpuDeviceSetLoggingCallback(WGPUDevice device, WGPULoggingCallbackInfo callbackInfo) {
  from(device)->log_to(callbackInfo);
}

void wgpuDeviceTick(WGPUDevice device) { Ref(from(device))->events().process(); }

void halyardWebGpuGetCounters(WGPUDevice device, HalyardWebGpuCounters* counters, uint64_t size) {
  const HalyardWebGpuCounters now = from(device)->queue.cache.counters();
  std::memset(counters, 0, size);
  std::memcpy(counters, &now, std::min<std::size_t>(size, sizeof now));
}

WGPUSubmissionIndex wgpuQueueSubmitForIndex(WGPUQueue queue, size_t commandCount,
                                            const WGPUCommandBuffer* commands) {
  const Ref device(&Device::of(*from(queue)));
  WGPUSubmissionIndex index = 0;
  device->guard("submitting to", *device,
                [&] { index = from(queue)->submit(items_of(commands, commandCount, "commands")); });
  device->events().process_spontaneous();
  return index;
}

void wgpuQueueSubmit(WGPUQueue queue, size_t commandCount, const WGPUCommandBuffer* commands) {
  wgpuQueueSubmitForIndex(queue, commandCount, commands);
}

void wgpuQueueWriteBuffer(WGPUQueue queue, WGPUBuffer buffer, uint64_t bufferOffset,
                          const void* data, size_t size) {
  Queue& self = *from(queue);
  self.device.guard("writing a buffer on", self.device, [&] {
    self.write(from(buffer), bufferOffset,
               items_of(static_cast<const std::byte*>(data), size, "the data"));
  });
}

void wgpuQueueWriteTexture(WGPUQueue queue, const WGPUTexelCopyTextureInfo* destination,
                           const void* data, size_t dataSize,
                           const WGPUTexelCopyBufferLayout* dataLayout,
                           const WGPUExtent3D* writeSize) {
  Queue& self = *from(queue);
  self.device.guard("writing a texture on", self.device, [&] {
    self.write(required(destination, "the destination"),
               items_of(static_cast<const std::byte*>(data), dataSize, "the data"),
               required(dataLayout, "the layout"), required(writeSize, "the size"));
  });
}

WGPUFuture wgpuQueueOnSubmittedWorkDone(WGPUQueue queue,
                                        WGPUQueueWorkDoneCallbackInfo callbackInfo) {
  Device& device = Device::of(*from(queue));
  halyard::Fence last;
  device.guard("waiting for", device, [&] {
    device.queue.locked([&](Timeline& timeline) {
      timeline.flush();
      last = timeline.last();
    });
  });
  // The specification has this succeed on a lost device too.
  return device.events().add(device.event_after(last, callbackInfo.mode, [=](bool cancelled) {
    call_back(
        callbackInfo,
        cancelled ? WGPUQueueWorkDoneStatus_CallbackCancelled : WGPUQueueWorkDoneStatus_Success,
        view_of(cancelled ? kCancelled : ""));
  }));
}

// Timestamps are resolved in nanoseconds.
float wgpuQueueGetTimestampPeriod(WGPUQueue) { return 1; }
