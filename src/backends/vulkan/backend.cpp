#include "backends/vulkan/backend.hpp"

#include "backends/vulkan/code_statistics.hpp"
#include "backends/vulkan/device.hpp"
#include "backends/vulkan/interop.hpp"
#include "backends/vulkan/kernel.hpp"
#include "backends/vulkan/layout.hpp"
#include "backends/vulkan/pinning.hpp"
#include "backends/vulkan/recording.hpp"
#include "backends/vulkan/sampler.hpp"
#include "backends/vulkan/surface.hpp"
#include "backends/vulkan/swapchain.hpp"
#include "backends/vulkan/texture.hpp"

namespace halyard::vulkan {
namespace {

using abi::attempt;
using abi::make;

HalyardStatus create_instance(const HalyardInstanceDesc* desc, HalyardInstance** out,
                              HalyardError* error) {
  const PinNewLibraries pin;
  return make<Instance>(out, error, *desc);
}

void destroy_instance(HalyardInstance* instance) { delete &from_abi(instance); }

HalyardArray list_devices(HalyardInstance* instance) {
  return abi::array_of(from_abi(instance).infos);
}

HalyardStatus open_device(HalyardInstance* instance, const HalyardDeviceDesc* desc,
                          HalyardDevice** out, HalyardError* error) {
  const PinNewLibraries pin;
  return make<Device>(out, error, from_abi(instance), *desc);
}

void close_device(HalyardDevice* device) { delete &from_abi(device); }

std::uint32_t query_heap(HalyardDevice* device, std::uint32_t index, HalyardHeap* heap) {
  return from_abi(device).describe_heap(index, *heap) ? 1 : 0;
}

HalyardStatus create_buffer(HalyardDevice* device, const HalyardBufferDesc* desc,
                            HalyardBufferInfo* out, HalyardError* error) {
  const HalyardStatus status = make<Buffer>(&out->buffer, error, from_abi(device), *desc);
  if (status == HALYARD_OK) {
    out->mapped = from_abi(out->buffer).mapped();
    out->address = from_abi(out->buffer).address();
    out->heap = from_abi(out->buffer).heap();
  }
  return status;
}

HalyardStatus create_layout(HalyardDevice* device, const HalyardLayoutDesc* desc,
                            HalyardLayout** out, HalyardError* error) {
  return make<Layout>(out, error, from_abi(device), *desc);
}

HalyardStatus create_module(HalyardDevice* device, const HalyardModuleDesc* desc,
                            HalyardModule** out, HalyardError* error) {
  return make<Module>(out, error, from_abi(device), *desc);
}

HalyardStatus create_kernel(HalyardDevice* device, const HalyardKernelDesc* desc,
                            HalyardKernel** out, HalyardError* error) {
  return make<Kernel>(out, error, from_abi(device), *desc);
}

HalyardStatus create_group(HalyardDevice* /*device*/, const HalyardGroupDesc* desc,
                           HalyardGroup** out, HalyardCounters* counters, HalyardError* error) {
  return make<Set>(out, error, from_abi(desc->layout).set(desc->set),
                   SetContents{desc->descriptors, desc->resources, desc->images}, *counters);
}

HalyardStatus update_group(HalyardDevice* /*device*/, const HalyardGroupUpdateDesc* desc,
                           HalyardCounters* counters, HalyardError* /*error*/) {
  from_abi(desc->group).write_elements(*desc, *counters);
  return HALYARD_OK;
}

HalyardStatus create_recording(HalyardDevice* device, std::uint32_t queue, HalyardRecording** out,
                               HalyardError* error) {
  return make<Recording>(out, error, from_abi(device), queue);
}

void destroy(HalyardDevice* /*device*/, std::uint32_t type, void* object) {
  switch (type) {
    case HALYARD_OBJECT_BUFFER: delete static_cast<Buffer*>(object); break;
    case HALYARD_OBJECT_LAYOUT: delete static_cast<Layout*>(object); break;
    case HALYARD_OBJECT_MODULE: delete static_cast<Module*>(object); break;
    case HALYARD_OBJECT_KERNEL: delete static_cast<Kernel*>(object); break;
    case HALYARD_OBJECT_GROUP: delete static_cast<Set*>(object); break;
    case HALYARD_OBJECT_RECORDING: delete static_cast<Recording*>(object); break;
    case HALYARD_OBJECT_TEXTURE: delete static_cast<Texture*>(object); break;
    case HALYARD_OBJECT_VIEW: delete static_cast<View*>(object); break;
    case HALYARD_OBJECT_SAMPLER: delete static_cast<Sampler*>(object); break;
    case HALYARD_OBJECT_SURFACE: delete static_cast<Surface*>(object); break;
    case HALYARD_OBJECT_SWAPCHAIN: delete static_cast<Swapchain*>(object); break;
    default: break;
  }
}

HalyardStatus record(HalyardDevice* /*device*/, HalyardRecording* recording,
                     const HalyardPlan* plan, HalyardCounters* counters, HalyardError* error) {
  return attempt(error, [&] { from_abi(recording).record(*plan, *counters); });
}

HalyardStatus rebind(HalyardDevice* /*device*/, HalyardRecording* recording,
                     const HalyardRebindDesc* desc, HalyardCounters* counters,
                     HalyardError* error) {
  return attempt(error, [&] { from_abi(recording).rebind(*desc, *counters); });
}

HalyardStatus submit(HalyardDevice* device, const HalyardSubmitDesc* desc, HalyardError* error) {
  std::vector<Queue>& queues = from_abi(device).queues;
  return attempt(error, [&] { queues[desc->signal.queue].submit(*desc, queues); });
}

HalyardStatus poll(HalyardDevice* device, std::uint32_t queue, std::uint64_t* value,
                   HalyardError* error) {
  return attempt(error, [&] { *value = from_abi(device).queues[queue].poll(); });
}

HalyardStatus wait(HalyardDevice* device, HalyardPoint point, std::uint64_t timeout_ns,
                   HalyardError* error) {
  bool in_time = true;
  const HalyardStatus status = attempt(
      error, [&] { in_time = from_abi(device).queues[point.queue].wait(point.value, timeout_ns); });
  return in_time ? status : abi::report(HALYARD_TIMEOUT, "the time ran out", error);
}

HalyardStatus export_cache(HalyardDevice* device,
                           void (*receive)(void*, const void*, std::uint64_t), void* context,
                           HalyardError* error) {
  return attempt(error, [&] {
    const std::vector<std::byte> bytes = from_abi(device).export_cache();
    receive(context, bytes.data(), bytes.size());
  });
}

void* native(HalyardDevice* device, const char* name) { return from_abi(device).native(name); }

HalyardStatus create_texture(HalyardDevice* device, const HalyardTextureDesc* desc,
                             HalyardTextureInfo* out, HalyardError* error) {
  const HalyardStatus status = make<Texture>(&out->texture, error, from_abi(device), *desc);
  if (status == HALYARD_OK) {
    out->memory_size = from_abi(out->texture).memory_size();
    out->heap = from_abi(out->texture).heap();
  }
  return status;
}

HalyardStatus create_view(HalyardDevice* device, const HalyardViewDesc* desc, HalyardView** out,
                          HalyardError* error) {
  return make<View>(out, error, from_abi(device), *desc);
}

HalyardStatus create_sampler(HalyardDevice* device, const HalyardSamplerDesc* desc,
                             HalyardSampler** out, HalyardError* error) {
  return make<Sampler>(out, error, from_abi(device), *desc);
}

HalyardStatus create_render_pipeline(HalyardDevice* device, const HalyardRenderPipelineDesc* desc,
                                     HalyardKernel** out, HalyardError* error) {
  return make<Kernel>(out, error, from_abi(device), *desc);
}

HalyardStatus create_surface(HalyardDevice* device, const HalyardSurfaceDesc* desc,
                             HalyardSurface** out, HalyardError* error) {
  return make<Surface>(out, error, from_abi(device), *desc);
}

HalyardStatus query_surface(HalyardDevice* /*device*/, HalyardSurface* surface,
                            HalyardSurfaceInfo* out, HalyardError* error) {
  return attempt(error, [&] { from_abi(surface).describe(*out); });
}

HalyardStatus create_swapchain(HalyardDevice* device, const HalyardSwapchainDesc* desc,
                               HalyardSwapchainInfo* out, HalyardError* error) {
  const HalyardStatus status = make<Swapchain>(&out->swapchain, error, from_abi(device), *desc);
  if (status == HALYARD_OK) out->textures = from_abi(out->swapchain).textures();
  return status;
}

HalyardStatus acquire(HalyardDevice* /*device*/, HalyardSwapchain* swapchain,
                      std::uint64_t timeout_ns, std::uint32_t* texture, std::uint32_t* fit,
                      HalyardError* error) {
  return attempt(error, [&] { *fit = from_abi(swapchain).acquire(timeout_ns, *texture); });
}

HalyardStatus present(HalyardDevice* /*device*/, HalyardSwapchain* swapchain, std::uint32_t* fit,
                      HalyardError* error) {
  return attempt(error, [&] { *fit = from_abi(swapchain).present(); });
}

HalyardStatus read_times(HalyardDevice* /*device*/, HalyardRecording* recording, HalyardTimes* out,
                         HalyardError* error) {
  return attempt(error, [&] { from_abi(recording).read_times(*out); });
}

HalyardStatus read_clocks(HalyardDevice* device, HalyardClocks* out, HalyardError* error) {
  return attempt(error, [&] { from_abi(device).clocks.read(*out); });
}

HalyardStatus list_statistics(HalyardDevice* device, HalyardKernel* kernel,
                              void (*receive)(void*, const HalyardCodeStatistic*), void* context,
                              HalyardError* error) {
  return attempt(
      error, [&] { list_code_statistics(from_abi(device), from_abi(kernel), receive, context); });
}

constexpr HalyardProfiling kProfiling{.struct_size = sizeof(HalyardProfiling),
                                      .read_times = read_times,
                                      .read_clocks = read_clocks,
                                      .list_statistics = list_statistics};

constexpr HalyardGraphics kGraphics{.struct_size = sizeof(HalyardGraphics),
                                    .create_texture = create_texture,
                                    .create_view = create_view,
                                    .create_sampler = create_sampler,
                                    .create_render_pipeline = create_render_pipeline,
                                    .create_surface = create_surface,
                                    .query_surface = query_surface,
                                    .create_swapchain = create_swapchain,
                                    .acquire = acquire,
                                    .present = present};

constexpr HalyardBackend kBackend{.struct_size = sizeof(HalyardBackend),
                                  .abi_version = HALYARD_BACKEND_ABI_VERSION,
                                  .name = "vulkan",
                                  .create_instance = create_instance,
                                  .destroy_instance = destroy_instance,
                                  .list_devices = list_devices,
                                  .open_device = open_device,
                                  .close_device = close_device,
                                  .query_heap = query_heap,
                                  .create_buffer = create_buffer,
                                  .create_module = create_module,
                                  .create_kernel = create_kernel,
                                  .create_recording = create_recording,
                                  .destroy = destroy,
                                  .record = record,
                                  .submit = submit,
                                  .poll = poll,
                                  .wait = wait,
                                  .create_layout = create_layout,
                                  .create_group = create_group,
                                  .rebind = rebind,
                                  .export_cache = export_cache,
                                  .native = native,
                                  .graphics = &kGraphics,
                                  .profiling = &kProfiling,
                                  .interop = &kInterop,
                                  .update_group = update_group};

}  // namespace

const HalyardBackend& backend() { return kBackend; }

}  // namespace halyard::vulkan
