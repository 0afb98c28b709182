#include "halyard/backend.h"

#include "device.hpp"
#include "encoder.hpp"
#include "failure.hpp"
#include "objects.hpp"
#include "sampler.hpp"

namespace halyard::gles {
namespace {

/// Hands out the object that `make` returns on the context's thread.
template <class Handle, class Make>
HalyardStatus make_on(HalyardDevice* device, Handle** out, HalyardError* error, Make make) {
  return abi::attempt(error, [&] {
    from_abi(device).call(
        [&](Context& context) { *out = reinterpret_cast<Handle*>(make(context)); });
  });
}

HalyardStatus create_instance(const HalyardInstanceDesc* desc, HalyardInstance** out,
                              HalyardError* error) {
  return abi::make<Instance>(out, error, *desc);
}

void destroy_instance(HalyardInstance* instance) { delete &from_abi(instance); }

HalyardArray list_devices(HalyardInstance* instance) {
  return abi::array_of(from_abi(instance).infos);
}

HalyardStatus open_device(HalyardInstance* instance, const HalyardDeviceDesc* desc,
                          HalyardDevice** out, HalyardError* error) {
  return abi::make<Device>(out, error, from_abi(instance), *desc);
}

void close_device(HalyardDevice* device) { delete &from_abi(device); }

std::uint32_t query_heap(HalyardDevice* handle, std::uint32_t index, HalyardHeap* heap) {
  if (index != 0) return 0;
  const Device& device = from_abi(handle);
  heap->device_local = 1;
  heap->size = heap->budget = device.context().adapter.info.memory_size;
  heap->usage = heap->buffer_bytes = device.bytes_in_use;
  return 1;
}

HalyardStatus create_buffer(HalyardDevice* device, const HalyardBufferDesc* desc,
                            HalyardBufferInfo* out, HalyardError* error) {
  return make_on(device, &out->buffer, error, [&](Context& context) {
    auto* buffer = new Buffer(context.gl, *desc);
    out->mapped = buffer->mapped;
    from_abi(device).bytes_in_use += buffer->memory_size;
    return buffer;
  });
}

HalyardStatus create_module(HalyardDevice* /*device*/, const HalyardModuleDesc* desc,
                            HalyardModule** out, HalyardError* error) {
  return abi::make<Module>(out, error, *desc);
}

template <class Desc>
HalyardStatus create_program(HalyardDevice* device, const Desc* desc, HalyardKernel** out,
                             HalyardError* error) {
  return make_on(device, out, error,
                 [&](Context& context) { return new Program(context.gl, *desc); });
}

HalyardStatus create_recording(HalyardDevice* /*device*/, std::uint32_t /*queue*/,
                               HalyardRecording** out, HalyardError* error) {
  return abi::make<Recording>(out, error);
}

HalyardStatus create_texture(HalyardDevice* device, const HalyardTextureDesc* desc,
                             HalyardTextureInfo* out, HalyardError* error) {
  return make_on(device, &out->texture, error, [&](Context& context) {
    auto* texture = new Texture(context, *desc);
    out->memory_size = texture->memory_size;
    from_abi(device).bytes_in_use += texture->memory_size;
    return texture;
  });
}

HalyardStatus create_view(HalyardDevice* device, const HalyardViewDesc* desc, HalyardView** out,
                          HalyardError* error) {
  return make_on(device, out, error, [&](Context& context) {
    return new View(context, from_abi(desc->texture), *desc);
  });
}

HalyardStatus create_sampler(HalyardDevice* device, const HalyardSamplerDesc* desc,
                             HalyardSampler** out, HalyardError* error) {
  return make_on(device, out, error,
                 [&](Context& context) { return new Sampler(context.gl, *desc); });
}

void destroy(HalyardDevice* handle, std::uint32_t type, void* object) {
  Device& device = from_abi(handle);
  // Without the memory to hand an object over, it is left to go with its context.
  HalyardError ignored;
  abi::attempt(&ignored, [&] {
    switch (type) {
      case HALYARD_OBJECT_BUFFER:
        device.bytes_in_use -= static_cast<Buffer*>(object)->memory_size;
        return device.retire<Buffer>(object);
      case HALYARD_OBJECT_TEXTURE:
        device.bytes_in_use -= static_cast<Texture*>(object)->memory_size;
        return device.retire<Texture>(object);
      case HALYARD_OBJECT_MODULE: return device.retire<Module>(object);
      case HALYARD_OBJECT_KERNEL: return device.retire<Program>(object);
      case HALYARD_OBJECT_RECORDING: return device.retire<Recording>(object);
      case HALYARD_OBJECT_VIEW: return device.retire<View>(object);
      case HALYARD_OBJECT_SAMPLER: return device.retire<Sampler>(object);
      default: return;
    }
  });
}

HalyardStatus record(HalyardDevice* device, HalyardRecording* recording, const HalyardPlan* plan,
                     HalyardCounters* counters, HalyardError* error) {
  return abi::attempt(error, [&] {
    Encoder(from_abi(device).context(), *plan, from_abi(recording), *counters).encode();
  });
}

HalyardStatus submit(HalyardDevice* device, const HalyardSubmitDesc* desc, HalyardError* error) {
  return abi::attempt(error, [&] { from_abi(device).submit(*desc); });
}

HalyardStatus poll(HalyardDevice* device, std::uint32_t /*queue*/, std::uint64_t* value,
                   HalyardError* error) {
  return abi::attempt(error, [&] { *value = from_abi(device).queue.poll(); });
}

HalyardStatus wait(HalyardDevice* device, HalyardPoint point, std::uint64_t timeout_ns,
                   HalyardError* error) {
  bool in_time = true;
  const HalyardStatus status =
      abi::attempt(error, [&] { in_time = from_abi(device).queue.wait(point.value, timeout_ns); });
  return in_time ? status : abi::report(HALYARD_TIMEOUT, "the time ran out", error);
}

HalyardStatus read_times(HalyardDevice* /*device*/, HalyardRecording* recording, HalyardTimes* out,
                         HalyardError* /*error*/) {
  if (const auto stamps = from_abi(recording).stamps()) out->stamps = abi::array_of(stamps->ticks);
  return HALYARD_OK;
}

HalyardStatus read_clocks(HalyardDevice* device, HalyardClocks* out, HalyardError* error) {
  return abi::attempt(error, [&] { from_abi(device).queue.timer.read_clocks(*out); });
}

constexpr HalyardProfiling kProfiling{
    .struct_size = sizeof(HalyardProfiling), .read_times = read_times, .read_clocks = read_clocks};

constexpr HalyardGraphics kGraphics{
    .struct_size = sizeof(HalyardGraphics),
    .create_texture = create_texture,
    .create_view = create_view,
    .create_sampler = create_sampler,
    .create_render_pipeline = create_program<HalyardRenderPipelineDesc>};

constexpr HalyardBackend kBackend{.struct_size = sizeof(HalyardBackend),
                                  .abi_version = HALYARD_BACKEND_ABI_VERSION,
                                  .name = "gles",
                                  .create_instance = create_instance,
                                  .destroy_instance = destroy_instance,
                                  .list_devices = list_devices,
                                  .open_device = open_device,
                                  .close_device = close_device,
                                  .query_heap = query_heap,
                                  .create_buffer = create_buffer,
                                  .create_module = create_module,
                                  .create_kernel = create_program<HalyardKernelDesc>,
                                  .create_recording = create_recording,
                                  .destroy = destroy,
                                  .record = record,
                                  .submit = submit,
                                  .poll = poll,
                                  .wait = wait,
                                  .graphics = &kGraphics,
                                  .profiling = &kProfiling};

}  // namespace
}  // namespace halyard::gles

const HalyardBackend* halyard_backend(std::uint32_t /*abi_version*/) {
  return &halyard::gles::kBackend;
}
