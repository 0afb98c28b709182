#include "halyard/backend.h"

#include "buffer.hpp"
#include "device.hpp"
#include "recording.hpp"

namespace halyard::cuda {
namespace {

/// Runs the body of a call with the device's context current.
template <class Call>
HalyardStatus on(HalyardDevice* handle, HalyardError* error, Call call) {
  return abi::attempt(error, [&] {
    Device& device = from_abi(handle);
    const Current current(device.context);
    call(device);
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

std::uint32_t query_heap(HalyardDevice* device, std::uint32_t index, HalyardHeap* heap) {
  return from_abi(device).describe_heap(index, *heap) ? 1 : 0;
}

HalyardStatus create_buffer(HalyardDevice* handle, const HalyardBufferDesc* desc,
                            HalyardBufferInfo* out, HalyardError* error) {
  return on(handle, error, [&](Device& device) {
    auto* buffer = new Buffer(device.pool_for(desc->intent), desc->size);
    out->buffer = reinterpret_cast<HalyardBuffer*>(buffer);
    out->mapped = buffer->mapped();
    out->address = buffer->address();
    out->heap = desc->intent == HALYARD_INTENT_DEVICE ? 0 : 1;
  });
}

HalyardStatus create_module(HalyardDevice* handle, const HalyardModuleDesc* desc,
                            HalyardModule** out, HalyardError* error) {
  return on(handle, error, [&](const Device& device) {
    *out = reinterpret_cast<HalyardModule*>(new Module(device.context, *desc));
  });
}

HalyardStatus create_kernel(HalyardDevice* handle, const HalyardKernelDesc* desc,
                            HalyardKernel** out, HalyardError* error) {
  return on(handle, error, [&](const Device& device) {
    *out = reinterpret_cast<HalyardKernel*>(new Kernel(device, from_abi(desc->module), *desc));
  });
}

HalyardStatus create_recording(HalyardDevice* device, std::uint32_t /*queue*/,
                               HalyardRecording** out, HalyardError* error) {
  return abi::make<Recording>(out, error, from_abi(device));
}

void destroy(HalyardDevice* device, std::uint32_t type, void* object) {
  switch (type) {
    case HALYARD_OBJECT_BUFFER:
      delete static_cast<Buffer*>(object);
      from_abi(device).trim_if_idle();
      break;
    case HALYARD_OBJECT_MODULE: delete static_cast<Module*>(object); break;
    case HALYARD_OBJECT_KERNEL: delete static_cast<Kernel*>(object); break;
    case HALYARD_OBJECT_RECORDING: delete static_cast<Recording*>(object); break;
    default: break;
  }
}

HalyardStatus record(HalyardDevice* device, HalyardRecording* recording, const HalyardPlan* plan,
                     HalyardCounters* counters, HalyardError* error) {
  return on(device, error, [&](Device&) { from_abi(recording).record(*plan, *counters); });
}

HalyardStatus rebind(HalyardDevice* device, HalyardRecording* recording,
                     const HalyardRebindDesc* desc, HalyardCounters* /*counters*/,
                     HalyardError* error) {
  return on(device, error, [&](Device&) { from_abi(recording).rebind(*desc); });
}

HalyardStatus submit(HalyardDevice* handle, const HalyardSubmitDesc* desc, HalyardError* error) {
  return on(handle, error, [&](Device& device) {
    Queue& queue = *device.queues[desc->signal.queue];
    for (const HalyardPoint& point : abi::Items<HalyardPoint>(desc->waits)) {
      queue.follow(*device.queues[point.queue], point.value);
    }
    queue.submit(desc->recordings);
  });
}

HalyardStatus poll(HalyardDevice* handle, std::uint32_t queue, std::uint64_t* value,
                   HalyardError* error) {
  return on(handle, error, [&](Device& device) { *value = device.queues[queue]->poll(); });
}

HalyardStatus wait(HalyardDevice* handle, HalyardPoint point, std::uint64_t timeout_ns,
                   HalyardError* error) {
  bool in_time = true;
  const HalyardStatus status = on(handle, error, [&](Device& device) {
    in_time = device.queues[point.queue]->wait(point.value, timeout_ns);
    if (in_time) device.trim_if_idle();
  });
  return in_time ? status : abi::report(HALYARD_TIMEOUT, "the time ran out", error);
}

void* native(HalyardDevice* device, const char* name) { return from_abi(device).native(name); }

HalyardStatus read_times(HalyardDevice* handle, HalyardRecording* recording, HalyardTimes* out,
                         HalyardError* error) {
  return on(handle, error,
            [&](Device& device) { from_abi(recording).read_times(device.clock, *out); });
}

HalyardStatus list_statistics(HalyardDevice* handle, HalyardKernel* kernel,
                              void (*receive)(void*, const HalyardCodeStatistic*), void* context,
                              HalyardError* error) {
  return on(handle, error, [&](const Device& device) {
    from_abi(kernel).list_statistics(device.context.cu, receive, context);
  });
}

/// The host cannot read the clock of CUDA's events.
constexpr HalyardProfiling kProfiling{.struct_size = sizeof(HalyardProfiling),
                                      .read_times = read_times,
                                      .list_statistics = list_statistics};

constexpr HalyardBackend kBackend{.struct_size = sizeof(HalyardBackend),
                                  .abi_version = HALYARD_BACKEND_ABI_VERSION,
                                  .name = "cuda",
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
                                  .rebind = rebind,
                                  .native = native,
                                  .profiling = &kProfiling};

}  // namespace
}  // namespace halyard::cuda

const HalyardBackend* halyard_backend(std::uint32_t /*abi_version*/) {
  return &halyard::cuda::kBackend;
}
