#include "backends/cpu/backend.hpp"

#include "backends/cpu/adapter.hpp"
#include "backends/cpu/device.hpp"
#include "backends/cpu/kernel.hpp"
#include "backends/cpu/objects.hpp"
#include "backends/cpu/recording.hpp"
#include "halyard/backend_array.hpp"
#include "halyard/backend_failure.hpp"
#include "halyard/os/clock.hpp"

namespace halyard::cpu {
namespace {

using abi::attempt;
using abi::make;

HalyardStatus create_instance(const HalyardInstanceDesc* desc, HalyardInstance** out,
                              HalyardError* error) {
  return make<Adapter>(out, error, *desc);
}

void destroy_instance(HalyardInstance* instance) { delete &from_abi(instance); }

HalyardArray list_devices(HalyardInstance* instance) {
  return abi::array_of(std::span(&from_abi(instance).info(), 1));
}

HalyardStatus open_device(HalyardInstance* instance, const HalyardDeviceDesc* /*desc*/,
                          HalyardDevice** out, HalyardError* error) {
  return make<Device>(out, error, from_abi(instance).settings());
}

void close_device(HalyardDevice* device) { delete &from_abi(device); }

std::uint32_t query_heap(HalyardDevice* device, std::uint32_t index, HalyardHeap* heap) {
  HalyardError ignored;
  return index == 0 &&
         attempt(&ignored, [&] { from_abi(device).heap.describe(*heap); }) == HALYARD_OK;
}

HalyardStatus create_buffer(HalyardDevice* device, const HalyardBufferDesc* desc,
                            HalyardBufferInfo* out, HalyardError* error) {
  const HalyardStatus status = make<Buffer>(&out->buffer, error, from_abi(device).heap, desc->size);
  if (status == HALYARD_OK) {
    std::byte* data = from_abi(out->buffer).data();
    out->mapped = desc->intent == HALYARD_INTENT_DEVICE ? nullptr : data;
    out->address = reinterpret_cast<std::uintptr_t>(data);
  }
  return status;
}

HalyardStatus create_module(HalyardDevice* /*device*/, const HalyardModuleDesc* desc,
                            HalyardModule** out, HalyardError* error) {
  return make<Module>(out, error, *desc);
}

HalyardStatus create_kernel(HalyardDevice* /*device*/, const HalyardKernelDesc* desc,
                            HalyardKernel** out, HalyardError* error) {
  return make<Kernel>(out, error, *desc);
}

HalyardStatus create_recording(HalyardDevice* device, std::uint32_t /*queue*/,
                               HalyardRecording** out, HalyardError* error) {
  return make<Recording>(out, error, from_abi(device).pool.size());
}

void destroy(HalyardDevice* /*device*/, std::uint32_t type, void* object) {
  switch (type) {
    case HALYARD_OBJECT_BUFFER: delete static_cast<Buffer*>(object); break;
    case HALYARD_OBJECT_MODULE: delete static_cast<Module*>(object); break;
    case HALYARD_OBJECT_KERNEL: delete static_cast<Kernel*>(object); break;
    case HALYARD_OBJECT_RECORDING: delete static_cast<Recording*>(object); break;
    default: break;
  }
}

HalyardStatus record(HalyardDevice* /*device*/, HalyardRecording* recording,
                     const HalyardPlan* plan, HalyardCounters* counters, HalyardError* error) {
  return attempt(error, [&] { from_abi(recording).record(*plan, *counters); });
}

HalyardStatus rebind(HalyardDevice* /*device*/, HalyardRecording* recording,
                     const HalyardRebindDesc* desc, HalyardCounters* /*counters*/,
                     HalyardError* /*error*/) {
  from_abi(recording).rebind(*desc);
  return HALYARD_OK;
}

HalyardStatus time_out(HalyardError* error) {
  return abi::report(HALYARD_TIMEOUT, "the time ran out", error);
}

/// For after a kernel has thrown. The runtime may free what a lost device used, so the loss is
/// reported only once nothing is running.
HalyardStatus drain(Pool& pool, std::uint64_t timeout_ns, HalyardError* error) {
  if (!pool.wait(pool.queue.submitted(), timeout_ns)) return time_out(error);
  return abi::report(HALYARD_DEVICE_LOST, pool.queue.fault(), error);
}

HalyardStatus submit(HalyardDevice* device, const HalyardSubmitDesc* desc, HalyardError* error) {
  Pool& pool = from_abi(device).pool;
  const HalyardStatus status = attempt(error, [&] { pool.submit(*desc); });
  const bool was_refused = status == HALYARD_OK && pool.queue.submitted() < desc->signal.value;
  return was_refused ? drain(pool, UINT64_MAX, error) : status;
}

HalyardStatus poll(HalyardDevice* device, std::uint32_t /*queue*/, std::uint64_t* value,
                   HalyardError* error) {
  Pool& pool = from_abi(device).pool;
  *value = pool.queue.finished();
  const std::uint64_t sound = pool.queue.last_sound();
  if (*value <= sound) return HALYARD_OK;
  *value = sound;
  return drain(pool, 0, error) == HALYARD_DEVICE_LOST ? HALYARD_DEVICE_LOST : HALYARD_OK;
}

HalyardStatus wait(HalyardDevice* device, HalyardPoint point, std::uint64_t timeout_ns,
                   HalyardError* error) {
  Pool& pool = from_abi(device).pool;
  if (!pool.wait(point.value, timeout_ns)) return time_out(error);
  if (point.value <= pool.queue.last_sound()) return HALYARD_OK;
  return drain(pool, timeout_ns, error);
}

std::uint32_t query_worker(HalyardDevice* device, std::uint32_t index, HalyardWorker* worker) {
  Pool& pool = from_abi(device).pool;
  if (index >= pool.size()) return 0;
  pool.worker(index).statistics.describe(*worker);
  return 1;
}

HalyardStatus read_times(HalyardDevice* /*device*/, HalyardRecording* recording, HalyardTimes* out,
                         HalyardError* error) {
  return attempt(error, [&] { from_abi(recording).read_times(*out); });
}

HalyardStatus read_clocks(HalyardDevice* /*device*/, HalyardClocks* out, HalyardError* /*error*/) {
  out->host_ns = os::now_ns();
  out->ticks = static_cast<std::uint64_t>(out->host_ns);
  return HALYARD_OK;
}

constexpr HalyardProfiling kProfiling{
    .struct_size = sizeof(HalyardProfiling), .read_times = read_times, .read_clocks = read_clocks};

constexpr HalyardBackend kBackend{.struct_size = sizeof(HalyardBackend),
                                  .abi_version = HALYARD_BACKEND_ABI_VERSION,
                                  .name = "cpu",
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
                                  .query_worker = query_worker,
                                  .profiling = &kProfiling};

}  // namespace

const HalyardBackend& backend() { return kBackend; }

}  // namespace halyard::cpu
