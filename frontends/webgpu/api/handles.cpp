// The reference counts and the labels of every kind of handle.

#include "api/calls.hpp"
#include "device/surface.hpp"
#include "objects/pipeline.hpp"

using namespace halyard::webgpu;

#define HALYARD_COUNTED(Name)                                             \
  void wgpu##Name##AddRef(WGPU##Name handle) { from(handle)->add_ref(); } \
  void wgpu##Name##Release(WGPU##Name handle) { from(handle)->release(); }

#define HALYARD_LABELLED(Name)                                         \
  void wgpu##Name##SetLabel(WGPU##Name handle, WGPUStringView label) { \
    from(handle)->set_label(text_of(label));                           \
  }

#define HALYARD_OBJECT(Name) HALYARD_COUNTED(Name) HALYARD_LABELLED(Name)

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
HALYARD_COUNTED(Adapter)
HALYARD_LABELLED(Device)
HALYARD_OBJECT(BindGroup)
HALYARD_OBJECT(BindGroupLayout)
HALYARD_OBJECT(Buffer)
HALYARD_OBJECT(CommandBuffer)
HALYARD_OBJECT(CommandEncoder)
HALYARD_OBJECT(ComputePassEncoder)
HALYARD_OBJECT(ComputePipeline)
HALYARD_OBJECT(PipelineLayout)
HALYARD_OBJECT(QuerySet)
HALYARD_OBJECT(RenderBundle)
HALYARD_OBJECT(RenderBundleEncoder)
HALYARD_OBJECT(RenderPassEncoder)
HALYARD_OBJECT(RenderPipeline)
HALYARD_OBJECT(Sampler)
HALYARD_OBJECT(ShaderModule)
HALYARD_OBJECT(Surface)
HALYARD_OBJECT(Texture)
HALYARD_OBJECT(TextureView)
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

void wgpuInstanceAddRef(WGPUInstance instance) {
  from(instance)->add_ref();
  from(instance)->events.add_listener();
}

void wgpuInstanceRelease(WGPUInstance instance) {
  from(instance)->events.remove_listener();
  from(instance)->release();
}

void wgpuDeviceAddRef(WGPUDevice device) { from(device)->add_handle(); }
void wgpuDeviceRelease(WGPUDevice device) { from(device)->release_handle(); }
void wgpuQueueAddRef(WGPUQueue queue) { Device::of(*from(queue)).add_handle(); }
void wgpuQueueRelease(WGPUQueue queue) { Device::of(*from(queue)).release_handle(); }

// Messages name the device, as it has only one queue.
void wgpuQueueSetLabel(WGPUQueue, WGPUStringView) {}

// No function creates an external texture.
void wgpuExternalTextureAddRef(WGPUExternalTexture) {}
void wgpuExternalTextureRelease(WGPUExternalTexture) {}
void wgpuExternalTextureSetLabel(WGPUExternalTexture, WGPUStringView) {}
