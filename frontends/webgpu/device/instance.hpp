#pragma once

#include <mutex>
#include <optional>
#include <vector>

#include "base/events.hpp"
#include "base/object.hpp"
#include "base/settings.hpp"
#include "halyard/device.hpp"
#include "rules/caps.hpp"

namespace halyard::webgpu {

/// What a program's chained structs say about the library that it was written for.
struct Dialect {
  Dialect() = default;
  /// Adds what is in the chain of an instance's or a device's descriptor.
  Dialect(Dialect earlier, const WGPUChainedStruct* chain);

  bool is_wgpu = false;
  /// wgpu-native answers a request for an adapter or a device at once, and its programs rely on
  /// that.
  bool answers_at_once = false;
  bool lenient = false;  ///< See Caps.
  ShaderWaivers waives;
};

class Instance : public Object {
 public:
  explicit Instance(const WGPUInstanceDescriptor* descriptor);

  /// Fails with Cause::internal if no device suits.
  Ref<Adapter> request_adapter(const WGPURequestAdapterOptions& options);
  std::vector<Ref<Adapter>> adapters();

  static constexpr std::array kFeatures{WGPUInstanceFeatureName_TimedWaitAny,
                                        WGPUInstanceFeatureName_ShaderSourceSPIRV,
                                        WGPUInstanceFeatureName_MultipleDevicesPerAdapter};

  const Settings settings;
  Dialect dialect;
  Events events;

 private:
  // A program asks for the adapters twice: for their number, and for them.
  std::once_flag listing_;
  std::vector<DeviceInfo> listed_;
};

class Adapter : public Object {
 public:
  /// `opened` may be empty.
  Adapter(Instance& its_instance, DeviceInfo its_info, halyard::Device opened);

  /// A device to ask questions of.
  halyard::Device probe();
  /// A device that nothing else has taken. The first is the probe, as opening one is slow.
  halyard::Device take();

  const Ref<Instance> instance;
  const DeviceInfo info;
  const Features features;
  const WGPULimits limits;

 private:
  halyard::Device open() const;

  std::mutex mutex_;
  halyard::Device probe_;
  bool is_taken_ = false;
};

}  // namespace halyard::webgpu
