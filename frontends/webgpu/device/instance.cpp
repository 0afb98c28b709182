#include "device/instance.hpp"

#include <algorithm>
#include <utility>

#include "base/chain.hpp"
#include "base/log.hpp"
#include "rules/limits.hpp"

namespace halyard::webgpu {
namespace {

constexpr std::string_view kBackend = "vulkan";

halyard::Device open_named(const Settings& settings, std::string name) {
  Result<halyard::Device> device = open_device(
      {.name = std::move(name),
       .disable = settings.disable,
       .validate = settings.validate,
       .on_message =
           [](Severity severity, std::string_view text) {
             write_log(severity == Severity::error ? WGPULogLevel_Error : WGPULogLevel_Warn, text);
           },
       .cache_directory = settings.cache.pipelines});
  if (!device) throw Failure(Cause::internal, device.error().message);
  return *std::move(device);
}

std::string device_name(const DeviceInfo& info) {
  return fmt::format("{}:{}", info.backend, info.index);
}

/// The best is first.
std::vector<DeviceInfo> listed_devices() {
  std::vector<DeviceInfo> devices = must(list_devices()).devices;
  std::erase_if(devices, [](const DeviceInfo& it) { return it.backend != kBackend; });
  return devices;
}

std::string choose_device(const WGPURequestAdapterOptions& options) {
  const bool is_fallback = options.forceFallbackAdapter != 0;
  if (!is_fallback && options.powerPreference != WGPUPowerPreference_LowPower)
    return std::string(kBackend);
  const std::vector<DeviceInfo> devices = listed_devices();
  const auto found = std::ranges::find(
      devices, is_fallback ? DeviceKind::cpu : DeviceKind::integrated_gpu, &DeviceInfo::kind);
  if (found != devices.end()) return device_name(*found);
  if (is_fallback) throw Failure(Cause::internal, "no Vulkan driver here runs on the processor");
  return std::string(kBackend);
}

}  // namespace

Dialect::Dialect(Dialect earlier, const WGPUChainedStruct* chain) : Dialect(earlier) {
  check_chain(chain, WGPUSType_InstanceExtras, WGPUSType_DeviceExtras, dawn::kTogglesType);
  for (; chain != nullptr; chain = chain->next) {
    if (static_cast<std::uint32_t>(chain->sType) != dawn::kTogglesType) {
      is_wgpu = lenient = answers_at_once = true;
      continue;
    }
    const auto& toggles = *reinterpret_cast<const dawn::Toggles*>(chain);
    for (const std::string_view name :
         items_of(toggles.enabled, toggles.enabled_count, "enabledToggles")) {
      lenient |= name == "skip_validation";
      waives.bounds_checks |= name == "disable_robustness";
      waives.zeroed_workgroup_memory |= name == "disable_workgroup_init";
    }
  }
}

Instance::Instance(const WGPUInstanceDescriptor* descriptor)
    : Object(Kind::instance, ""), settings(read_settings()) {
  dialect.lenient = dialect.answers_at_once = settings.as_wgpu;
  if (descriptor == nullptr) return;
  dialect = {dialect, descriptor->nextInChain};
  for (const auto feature : items_of(descriptor->requiredFeatures, descriptor->requiredFeatureCount,
                                     "requiredFeatures")) {
    require(std::ranges::count(kFeatures, feature) != 0, "the instance feature {:#x} is unknown",
            std::to_underlying(feature));
  }
}

Ref<Adapter> Instance::request_adapter(const WGPURequestAdapterOptions& options) {
  // Few programs check that they got an instance, so a bad setting is reported only now.
  require(settings.error.empty(), "{}", settings.error);
  check_chain(options.nextInChain, dawn::kTogglesType);
  if (options.backendType != WGPUBackendType_Undefined &&
      options.backendType != WGPUBackendType_Vulkan) {
    throw Failure(Cause::internal, "the only backend is Vulkan");
  }
  halyard::Device device =
      open_named(settings, settings.device.empty() ? choose_device(options) : settings.device);
  require(device.info().backend == kBackend, "HALYARD_DEVICE is '{}', and must be a Vulkan device",
          settings.device);
  return Ref<Adapter>::make(*this, device.info(), device);
}

std::vector<Ref<Adapter>> Instance::adapters() {
  if (!settings.device.empty() || !settings.error.empty()) return {request_adapter({})};
  std::vector<Ref<Adapter>> all;
  std::call_once(listing_, [&] { listed_ = listed_devices(); });
  all.reserve(listed_.size());
  for (const DeviceInfo& info : listed_)
    all.push_back(Ref<Adapter>::make(*this, info, halyard::Device()));
  return all;
}

Adapter::Adapter(Instance& its_instance, DeviceInfo its_info, halyard::Device opened)
    : Object(Kind::adapter, its_info.name),
      instance(&its_instance),
      info(std::move(its_info)),
      features(Features::of(info)),
      limits(limits_of(info)),
      probe_(std::move(opened)) {}

halyard::Device Adapter::open() const { return open_named(instance->settings, device_name(info)); }

halyard::Device Adapter::probe() {
  const std::scoped_lock lock(mutex_);
  if (!probe_) probe_ = open();
  return probe_;
}

halyard::Device Adapter::take() {
  std::unique_lock lock(mutex_);
  const bool was_taken = std::exchange(is_taken_, true);
  lock.unlock();
  return was_taken ? open() : probe();
}

}  // namespace halyard::webgpu
