#include "bench.hpp"

#include <array>
#include <utility>

#include "must.hpp"
#include "runners/halyard_runner.hpp"

namespace halyard::bench {
namespace {

DeviceIdentity identify(const DeviceInfo& info) {
  DeviceIdentity identity{.vendor_id = info.vendor_id, .device_id = info.device_id};
  const DeviceList list = must(list_devices());
  for (const DeviceInfo& other : list.devices) {
    if (other.backend == info.backend && other.index < info.index &&
        other.vendor_id == info.vendor_id && other.device_id == info.device_id) {
      ++identity.ordinal;
    }
  }
  return identity;
}

}  // namespace

Bench::Bench(DeviceDesc desc, DeviceInfo info, Scale scale, Waiting waiting)
    : desc_(std::move(desc)),
      info_(std::move(info)),
      identity_(identify(info_)),
      scale_(scale),
      waiting_(waiting) {}

const Device& Bench::device() {
  if (!device_) device_ = must(open_device(desc_));
  return device_;
}

std::array<Runner*, 3> Bench::runners() {
  if (!halyard_) halyard_ = open_halyard_runner(device());
  if (!raw_) raw_ = open_vulkan_runner(identity_, info_.robustness);
  if (!wgpu_) wgpu_ = open_wgpu_runner(identity_);
  return {halyard_.get(), raw_.get(), wgpu_.get()};
}

Sampling Bench::sampling() const {
  auto sampling = pick<Sampling>({.smoke = {.blocks = 1, .lead_in = 2, .samples = 3},
                                  .small = {.blocks = 3, .lead_in = 2, .samples = 3},
                                  .full = {.blocks = 9, .lead_in = 4, .samples = 11}});
  sampling.waiting = waiting_;
  return sampling;
}

Comparison Bench::compare(const Workload& workload) {
  const std::vector<Timing> medians = measure(workload, runners(), sampling());
  const Comparison times{.halyard = medians[0], .raw = medians[1], .wgpu = medians[2]};
  report_.add(workload.name, times);
  return times;
}

}  // namespace halyard::bench
