#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

#include "halyard/device_info.hpp"
#include "runners/device_identity.hpp"
#include "workload.hpp"

namespace halyard::bench {

/// A Workload on a device, prepared as far as Workload::reuse allows.
class Job {
 public:
  virtual ~Job() = default;

  /// All that the host has to do to start the work. `wait` follows before the next one.
  virtual void submit(std::size_t slot_set) = 0;
  /// Whether the work is done. Never blocks.
  virtual bool poll() = 0;
  virtual void wait() = 0;
  virtual void read(BufferId buffer, std::span<std::uint32_t> words) = 0;
};

/// One API's way to run workloads. Every failure is an exception.
class Runner {
 public:
  virtual ~Runner() = default;

  virtual std::string_view name() const = 0;
  /// The runner and the workload must outlive the Job.
  virtual std::unique_ptr<Job> load(const Workload& workload) = 0;
};

std::unique_ptr<Runner> open_vulkan_runner(DeviceIdentity identity, Robustness robustness);

/// How a WebGPU program divides its dispatches. The default is the fastest way.
struct Batching {
  bool pass_for_each = false;
  std::size_t submissions = 1;
};

std::unique_ptr<Runner> open_wgpu_runner(DeviceIdentity identity, Batching batching = {});

}  // namespace halyard::bench
