// Instances and adapters.

#include <array>

#include "api/calls.hpp"
#include "base/chain.hpp"
#include "rules/limits.hpp"

namespace halyard::webgpu {
namespace {

constexpr std::array kLanguageFeatures{
    WGPUWGSLLanguageFeatureName_ReadonlyAndReadwriteStorageTextures,
    WGPUWGSLLanguageFeatureName_Packed4x8IntegerDotProduct,
    WGPUWGSLLanguageFeatureName_UnrestrictedPointerParameters,
    WGPUWGSLLanguageFeatureName_PointerCompositeAccess,
    WGPUWGSLLanguageFeatureName_SubgroupId,
    WGPUWGSLLanguageFeatureName_TextureAndSamplerLet};

WGPUAdapterType adapter_type_of(DeviceKind kind) {
  switch (kind) {
    case DeviceKind::discrete_gpu: return WGPUAdapterType_DiscreteGPU;
    case DeviceKind::integrated_gpu: return WGPUAdapterType_IntegratedGPU;
    case DeviceKind::cpu: return WGPUAdapterType_CPU;
    default: return WGPUAdapterType_Unknown;
  }
}

WGPUCallbackMode mode_of_request(WGPUCallbackMode asked, bool at_once) {
  return at_once ? WGPUCallbackMode_AllowSpontaneous : asked;
}

/// Many programs print these as C strings.
WGPUStringView string_out(std::string_view text) {
  return {copy_out(std::string(text) + '\0'), text.size()};
}

}  // namespace

WGPUStatus write_adapter_info(const DeviceInfo& device, WGPUAdapterInfo* out) {
  return status_of(logged("getting an adapter's information", [&] {
    check_chain(required(out, "the result").nextInChain);
    // Programs such as pygfx recognise a software driver by this, as wgpu gives the driver's name.
    const std::string_view driver = device.driver;
    const std::string_view vendor = device.kind == DeviceKind::cpu
                                        ? driver.substr(0, driver.find(' '))
                                        : std::string_view(device.vendor);
    *out = {.vendor = string_out(vendor),
            .architecture = string_out(""),
            .device = string_out(device.name),
            .description = string_out(device.driver),
            .backendType = WGPUBackendType_Vulkan,
            .adapterType = adapter_type_of(device.kind),
            .vendorID = device.vendor_id,
            .deviceID = device.device_id,
            .subgroupMinSize = device.limits.min_subgroup_size,
            .subgroupMaxSize = device.limits.max_subgroup_size};
  }));
}

}  // namespace halyard::webgpu

using namespace halyard::webgpu;

WGPUInstance wgpuCreateInstance(const WGPUInstanceDescriptor* descriptor) {
  Ref<Instance> instance;
  if (logged("creating an instance", [&] { instance = Ref<Instance>::make(descriptor); }))
    instance->events.add_listener();
  return handle_of(instance.leak());
}

void wgpuGetInstanceFeatures(WGPUSupportedInstanceFeatures* features) {
  write_features(Instance::kFeatures, features);
}

WGPUBool wgpuHasInstanceFeature(WGPUInstanceFeatureName feature) {
  return static_cast<WGPUBool>(std::ranges::count(Instance::kFeatures, feature));
}

WGPUStatus wgpuGetInstanceLimits(WGPUInstanceLimits* limits) {
  limits->timedWaitAnyMaxCount = SIZE_MAX;
  return status_of(limits->nextInChain == nullptr);
}

void wgpuInstanceGetWGSLLanguageFeatures(WGPUInstance,
                                         WGPUSupportedWGSLLanguageFeatures* features) {
  write_features(kLanguageFeatures, features);
}

WGPUBool wgpuInstanceHasWGSLLanguageFeature(WGPUInstance, WGPUWGSLLanguageFeatureName feature) {
  return static_cast<WGPUBool>(std::ranges::count(kLanguageFeatures, feature));
}

void wgpuInstanceProcessEvents(WGPUInstance instance) { Ref(from(instance))->events.process(); }

WGPUWaitStatus wgpuInstanceWaitAny(WGPUInstance instance, size_t futureCount,
                                   WGPUFutureWaitInfo* futures, uint64_t timeoutNS) {
  if (futures == nullptr && futureCount != 0) return WGPUWaitStatus_Error;
  return Ref(from(instance))->events.wait_any({futures, futureCount}, timeoutNS);
}

WGPUFuture wgpuInstanceRequestAdapter(WGPUInstance instance,
                                      const WGPURequestAdapterOptions* options,
                                      WGPURequestAdapterCallbackInfo callbackInfo) {
  Ref<Adapter> adapter;
  auto status = WGPURequestAdapterStatus_Success;
  std::string message;
  try {
    adapter = from(instance)->request_adapter(options != nullptr ? *options
                                                                 : WGPURequestAdapterOptions{});
  } catch (...) {
    const Failure failure = current_failure();
    status = failure.cause == Cause::internal ? WGPURequestAdapterStatus_Unavailable
                                              : WGPURequestAdapterStatus_Error;
    message = failure.message;
  }
  const auto fire = [=](bool cancelled) {
    if (cancelled)
      return call_back(callbackInfo, WGPURequestAdapterStatus_CallbackCancelled, nullptr,
                       view_of(kCancelled));
    call_back(callbackInfo, status, handle_of(Ref(adapter).leak()), view_of(message));
  };
  return from(instance)->events.add(
      {.mode = mode_of_request(callbackInfo.mode, from(instance)->dialect.answers_at_once),
       .fire = fire});
}

size_t wgpuInstanceEnumerateAdapters(WGPUInstance instance,
                                     const WGPUInstanceEnumerateAdapterOptions* options,
                                     WGPUAdapter* adapters) {
  const WGPUInstanceBackend backends =
      options != nullptr ? options->backends : WGPUInstanceBackend_All;
  if (backends != WGPUInstanceBackend_All && (backends & WGPUInstanceBackend_Vulkan) == 0) return 0;
  std::vector<Ref<Adapter>> all;
  logged("listing adapters", [&] { all = from(instance)->adapters(); });
  if (adapters != nullptr)
    std::ranges::transform(all, adapters, [](Ref<Adapter>& it) { return handle_of(it.leak()); });
  return all.size();
}

void wgpuAdapterGetFeatures(WGPUAdapter adapter, WGPUSupportedFeatures* features) {
  write_features(from(adapter)->features.list(), features);
}

WGPUBool wgpuAdapterHasFeature(WGPUAdapter adapter, WGPUFeatureName feature) {
  return static_cast<WGPUBool>(from(adapter)->features.answers_to(feature));
}

WGPUStatus wgpuAdapterGetInfo(WGPUAdapter adapter, WGPUAdapterInfo* info) {
  return write_adapter_info(from(adapter)->info, info);
}

WGPUStatus wgpuAdapterGetLimits(WGPUAdapter adapter, WGPULimits* limits) {
  return status_of(logged("getting limits", [&] {
    write_limits(from(adapter)->limits, required(limits, "the result"));
  }));
}

WGPUFuture wgpuAdapterRequestDevice(WGPUAdapter adapter, const WGPUDeviceDescriptor* descriptor,
                                    WGPURequestDeviceCallbackInfo callbackInfo) {
  const WGPUDeviceDescriptor wanted = descriptor != nullptr ? *descriptor : WGPUDeviceDescriptor{};
  const Ref<Instance> instance = from(adapter)->instance;
  Ref<Device> device;
  std::string message;
  try {
    device = Device::open(*from(adapter), wanted);
  } catch (...) {
    message = current_failure().message;
  }
  const auto fire = [=](bool cancelled) {
    if (cancelled) {
      if (device) device->destroy();
      return call_back(callbackInfo, WGPURequestDeviceStatus_CallbackCancelled, nullptr,
                       view_of(kCancelled));
    }
    if (device) device->add_handle();
    call_back(callbackInfo,
              device ? WGPURequestDeviceStatus_Success : WGPURequestDeviceStatus_Error,
              handle_of(device.get()), view_of(message));
  };
  const bool is_wgpu =
      instance->dialect.is_wgpu ||
      find_in_chain<WGPUDeviceExtras>(wanted.nextInChain, WGPUSType_DeviceExtras) != nullptr;
  const WGPUFuture future = instance->events.add(
      {.mode = mode_of_request(callbackInfo.mode, is_wgpu || instance->dialect.answers_at_once),
       .fire = fire});
  if (!device && !is_wgpu) {
    const auto never_was = [=, lost = wanted.deviceLostCallbackInfo](bool) {
      const WGPUDevice none = nullptr;
      call_back(lost, &none, WGPUDeviceLostReason_FailedCreation, view_of(message));
    };
    instance->events.add({.mode = wanted.deviceLostCallbackInfo.mode, .fire = never_was});
  }
  return future;
}

void wgpuAdapterInfoFreeMembers(WGPUAdapterInfo adapterInfo) {
  for (const WGPUStringView text : {adapterInfo.vendor, adapterInfo.architecture,
                                    adapterInfo.device, adapterInfo.description}) {
    delete[] text.data;
  }
}

void wgpuSupportedFeaturesFreeMembers(WGPUSupportedFeatures supportedFeatures) {
  delete[] supportedFeatures.features;
}

void wgpuSupportedInstanceFeaturesFreeMembers(
    WGPUSupportedInstanceFeatures supportedInstanceFeatures) {
  delete[] supportedInstanceFeatures.features;
}

void wgpuSupportedWGSLLanguageFeaturesFreeMembers(
    WGPUSupportedWGSLLanguageFeatures supportedWGSLLanguageFeatures) {
  delete[] supportedWGSLLanguageFeatures.features;
}
