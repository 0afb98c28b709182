// Buffers, textures, samplers, query sets and what binds them.

#include <cstring>

#include "api/calls.hpp"

namespace halyard::webgpu {
namespace {

void destroy_resource(Resource& resource) {
  Device& device = Device::of(resource);
  device.guard("destroying", resource, [&] { device.queue.destroy(resource); });
}

/// Calls `use(bytes)` with part of a mapped range. A failure is only logged, as the header says.
bool with_mapped(WGPUBuffer handle, std::size_t offset, std::size_t size, bool to_write, bool keeps,
                 const auto& use) {
  const Buffer& buffer = *from(handle);
  return logged("GetMappedRange", [&] {
    within("in", buffer, [&] {
      use(Device::of(buffer).queue.locked(
          [&](Timeline&) { return buffer.mapped_range(offset, size, to_write, keeps); }));
    });
  });
}

void* mapped_pointer(WGPUBuffer buffer, std::size_t offset, std::size_t size, bool to_write) {
  void* pointer = nullptr;
  with_mapped(buffer, offset, size, to_write, true,
              [&](std::span<std::byte> bytes) { pointer = bytes.data(); });
  return pointer;
}

/// Returns why the buffer is not mapped, or nothing if it is.
std::string_view finish_mapping(Buffer& buffer, BufferMapping& mapping, bool cancelled) {
  Device& device = Device::of(buffer);
  return device.queue.locked([&](Timeline&) -> std::string_view {
    if (mapping.ended) return "the buffer was unmapped or destroyed";
    mapping.is_pending = false;
    if (!cancelled && !device.is_lost()) return {};
    buffer.end_mapping();
    return cancelled ? kCancelled : "the device is lost";
  });
}

}  // namespace
}  // namespace halyard::webgpu

using namespace halyard::webgpu;

WGPUBuffer wgpuDeviceCreateBuffer(WGPUDevice device, const WGPUBufferDescriptor* descriptor) {
  Ref<Buffer> buffer = create<Buffer>(*from(device), descriptor);
  const bool lacks_mapping =
      descriptor != nullptr && descriptor->mappedAtCreation != 0 && !buffer->mapping;
  return lacks_mapping ? nullptr : handle_of(buffer.leak());
}

void wgpuBufferDestroy(WGPUBuffer buffer) { destroy_resource(*from(buffer)); }
uint64_t wgpuBufferGetSize(WGPUBuffer buffer) { return from(buffer)->size; }
WGPUBufferUsage wgpuBufferGetUsage(WGPUBuffer buffer) { return from(buffer)->usage; }

WGPUBufferMapState wgpuBufferGetMapState(WGPUBuffer buffer) {
  const Buffer& self = *from(buffer);
  return Device::of(self).queue.locked([&](Timeline&) {
    if (!self.mapping) return WGPUBufferMapState_Unmapped;
    return self.mapping->is_pending ? WGPUBufferMapState_Pending : WGPUBufferMapState_Mapped;
  });
}

WGPUFuture wgpuBufferMapAsync(WGPUBuffer buffer, WGPUMapMode mode, size_t offset, size_t size,
                              WGPUBufferMapCallbackInfo callbackInfo) {
  const Ref self(from(buffer));
  Device& device = Device::of(*self);
  std::shared_ptr<BufferMapping> mapping;
  try {
    mapping = device.queue.map(
        *self, mode, offset,
        self->size_from(offset, size != WGPU_WHOLE_MAP_SIZE ? size : WGPU_WHOLE_SIZE));
  } catch (...) {
    const Failure failure = current_failure();
    device.report(failure, "mapping", *self);
    const auto status =
        failure.cause == Cause::device_lost ? WGPUMapAsyncStatus_Aborted : WGPUMapAsyncStatus_Error;
    const auto fire = [=](bool cancelled) {
      call_back(callbackInfo, cancelled ? WGPUMapAsyncStatus_CallbackCancelled : status,
                view_of(failure.message));
    };
    return device.events().add({.mode = callbackInfo.mode, .device = &device, .fire = fire});
  }
  const auto fire = [=](bool cancelled) {
    const std::string_view problem = finish_mapping(*self, *mapping, cancelled);
    const auto failed =
        cancelled ? WGPUMapAsyncStatus_CallbackCancelled : WGPUMapAsyncStatus_Aborted;
    call_back(callbackInfo, problem.empty() ? WGPUMapAsyncStatus_Success : failed,
              view_of(problem));
  };
  return device.events().add(device.event_after(mapping->ready, callbackInfo.mode, fire, mapping));
}

void* wgpuBufferGetMappedRange(WGPUBuffer buffer, size_t offset, size_t size) {
  return mapped_pointer(buffer, offset, size, true);
}

const void* wgpuBufferGetConstMappedRange(WGPUBuffer buffer, size_t offset, size_t size) {
  return mapped_pointer(buffer, offset, size, false);
}

WGPUStatus wgpuBufferReadMappedRange(WGPUBuffer buffer, size_t offset, void* data, size_t size) {
  return status_of(with_mapped(buffer, offset, size, false, false, [&](std::span<std::byte> bytes) {
    std::ranges::copy(bytes, static_cast<std::byte*>(data));
  }));
}

WGPUStatus wgpuBufferWriteMappedRange(WGPUBuffer buffer, size_t offset, const void* data,
                                      size_t size) {
  return status_of(with_mapped(buffer, offset, size, true, false, [&](std::span<std::byte> bytes) {
    std::copy_n(static_cast<const std::byte*>(data), bytes.size(), bytes.data());
  }));
}

void wgpuBufferUnmap(WGPUBuffer buffer) {
  const Ref self(from(buffer));
  Device& device = Device::of(*self);
  device.guard("unmapping", *self, [&] { device.queue.unmap(*self); });
  device.events().process_spontaneous();
}

WGPUTexture wgpuDeviceCreateTexture(WGPUDevice device, const WGPUTextureDescriptor* descriptor) {
  return handle_of(create<Texture>(*from(device), descriptor).leak());
}

WGPUTextureView wgpuTextureCreateView(WGPUTexture texture,
                                      const WGPUTextureViewDescriptor* descriptor) {
  const WGPUTextureViewDescriptor whole{.mipLevelCount = WGPU_MIP_LEVEL_COUNT_UNDEFINED,
                                        .arrayLayerCount = WGPU_ARRAY_LAYER_COUNT_UNDEFINED};
  return handle_of(create<TextureView>(*from(texture)->device,
                                       descriptor != nullptr ? descriptor : &whole, from(texture))
                       .leak());
}

void wgpuTextureDestroy(WGPUTexture texture) { destroy_resource(*from(texture)); }
uint32_t wgpuTextureGetWidth(WGPUTexture texture) { return from(texture)->given.size.width; }
uint32_t wgpuTextureGetHeight(WGPUTexture texture) { return from(texture)->given.size.height; }
uint32_t wgpuTextureGetDepthOrArrayLayers(WGPUTexture texture) {
  return from(texture)->given.size.depthOrArrayLayers;
}
WGPUTextureDimension wgpuTextureGetDimension(WGPUTexture texture) {
  return from(texture)->given.dimension;
}
WGPUTextureFormat wgpuTextureGetFormat(WGPUTexture texture) { return from(texture)->given.format; }
uint32_t wgpuTextureGetMipLevelCount(WGPUTexture texture) {
  return from(texture)->given.mipLevelCount;
}
uint32_t wgpuTextureGetSampleCount(WGPUTexture texture) { return from(texture)->given.sampleCount; }
WGPUTextureUsage wgpuTextureGetUsage(WGPUTexture texture) { return from(texture)->given.usage; }

// Only a device without core features restricts it.
WGPUTextureViewDimension wgpuTextureGetTextureBindingViewDimension(WGPUTexture) {
  return WGPUTextureViewDimension_Undefined;
}

WGPUSampler wgpuDeviceCreateSampler(WGPUDevice device, const WGPUSamplerDescriptor* descriptor) {
  const WGPUSamplerDescriptor usual{.lodMaxClamp = 32, .maxAnisotropy = 1};
  return handle_of(
      create<Sampler>(*from(device), descriptor != nullptr ? descriptor : &usual).leak());
}

WGPUQuerySet wgpuDeviceCreateQuerySet(WGPUDevice device, const WGPUQuerySetDescriptor* descriptor) {
  return handle_of(create<QuerySet>(*from(device), descriptor).leak());
}

void wgpuQuerySetDestroy(WGPUQuerySet querySet) { destroy_resource(*from(querySet)); }
uint32_t wgpuQuerySetGetCount(WGPUQuerySet querySet) { return from(querySet)->count; }
WGPUQueryType wgpuQuerySetGetType(WGPUQuerySet querySet) { return from(querySet)->type; }

WGPUBindGroupLayout wgpuDeviceCreateBindGroupLayout(
    WGPUDevice device, const WGPUBindGroupLayoutDescriptor* descriptor) {
  return handle_of(create<BindGroupLayout>(*from(device), descriptor).leak());
}

WGPUPipelineLayout wgpuDeviceCreatePipelineLayout(WGPUDevice device,
                                                  const WGPUPipelineLayoutDescriptor* descriptor) {
  return handle_of(create<PipelineLayout>(*from(device), descriptor).leak());
}

WGPUBindGroup wgpuDeviceCreateBindGroup(WGPUDevice device,
                                        const WGPUBindGroupDescriptor* descriptor) {
  return handle_of(create<BindGroup>(*from(device), descriptor).leak());
}
