#pragma once

#include <memory>
#include <mutex>

#include "runtime/device/callbacks.hpp"
#include "runtime/device/device.hpp"
#include "runtime/pipelines/pipelines.hpp"
#include "runtime/resources/buffer.hpp"
#include "runtime/resources/sampler.hpp"
#include "runtime/submit/workspace.hpp"

namespace halyard::detail {

/// A whole open device: its core, and the part that each layer adds. The calls in this folder hand
/// each layer the parts that it needs.
struct DeviceImpl : DeviceState {
  DeviceImpl(BackendDevice opened, DeviceInfo described, std::unique_ptr<PipelineCache> cache,
             const DeviceDesc& desc)
      : DeviceState(std::move(opened), std::move(described), desc),
        pipelines(*this, std::move(cache), desc.build_threads),
        record_threads(desc.record_threads, backend.instance().devices()[info.index]) {
    release_idle_memory = [this] { return workspaces.release_idle_transients(); };
  }
  DeviceImpl(const DeviceImpl&) = delete;
  DeviceImpl& operator=(const DeviceImpl&) = delete;
  ~DeviceImpl() {
    if (prints.is_attached()) (void)guarded([&] { return queues.wait_idle(); });
    callbacks.close();
  }

  /// Finishes all work as closing does, but destroys nothing, and leaves the device lost.
  void shut_down() {
    pipelines.finish();
    queues.drain();
    queues.abandon();
  }

  Callbacks callbacks{queues};
  Pipelines pipelines;
  SamplerTable samplers;
  AddressedBuffers addressed_buffers;
  RecordThreads record_threads;
  WorkspacePool workspaces{pipelines, record_threads};
  std::mutex handing_over;  ///< For each TextureState::absence. It is taken before any other lock.
};

/// Every DeviceState is the core of a DeviceImpl.
inline DeviceImpl& impl_of(const std::shared_ptr<DeviceState>& device) {
  return static_cast<DeviceImpl&>(*device);
}

/// Runs the body of a Device's method, if the handle has a device and it is not lost. The resources
/// that the body finds not to be destroyed last until it returns.
template <class Call>
auto with_device(const std::shared_ptr<DeviceState>& device, Call call) {
  return guarded([&]() -> decltype(call()) {
    if (!device) return empty_handle("Device");
    HALYARD_TRY(device->queues.check_alive());
    const Destruction::Pin pin(device->destruction);
    return call();
  });
}

/// The body of Buffer::destroy and Texture::destroy.
template <class State>
Result<> destroy_resource(const std::shared_ptr<State>& resource, const char* type) {
  return guarded([&]() -> Result<> {
    if (!resource) return empty_handle(type);
    HALYARD_TRY(resource->device->queues.check_not_inherited());
    resource->device->destruction.destroy(resource);
    return {};
  });
}

}  // namespace halyard::detail
