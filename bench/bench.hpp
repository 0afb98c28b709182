#pragma once

#include <array>
#include <cstdint>
#include <memory>

#include "halyard/device.hpp"
#include "report.hpp"
#include "runners/runner.hpp"
#include "sampling.hpp"

namespace halyard::bench {

enum class Scale : std::uint8_t {
  smoke,  ///< Only enough to check the results.
  small,  ///< For a device that is a CPU.
  full,   ///< What the targets are set for.
};

template <class T>
struct ByScale {
  T smoke;
  T small;
  T full;
};

/// What a family of workloads runs on and reports to.
class Bench {
 public:
  /// `info` describes what `desc` opens. No device is opened until a family needs one.
  Bench(DeviceDesc desc, DeviceInfo info, Scale scale, Waiting waiting);

  const DeviceDesc& desc() const { return desc_; }
  const DeviceInfo& info() const { return info_; }
  DeviceIdentity identity() const { return identity_; }
  const Device& device();
  /// Halyard, raw Vulkan and wgpu, all on the same physical device.
  std::array<Runner*, 3> runners();
  Report& report() { return report_; }

  template <class T>
  T pick(const ByScale<T>& sizes) const {
    if (scale_ == Scale::smoke) return sizes.smoke;
    return scale_ == Scale::small ? sizes.small : sizes.full;
  }
  Sampling sampling() const;

  /// Times and checks a workload on all three runners, and reports the medians.
  Comparison compare(const Workload& workload);

 private:
  DeviceDesc desc_;
  DeviceInfo info_;
  DeviceIdentity identity_;
  Scale scale_;
  Waiting waiting_;
  Device device_;
  std::unique_ptr<Runner> halyard_;
  std::unique_ptr<Runner> raw_;
  std::unique_ptr<Runner> wgpu_;
  Report report_;
};

}  // namespace halyard::bench
