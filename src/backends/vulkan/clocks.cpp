#include "backends/vulkan/clocks.hpp"

#include <algorithm>
#include <array>
#include <string>

#include "backends/vulkan/device.hpp"
#include "halyard/os/clock.hpp"
#include "os/platform.hpp"

namespace halyard::vulkan {
namespace {

/// The thread may be interrupted between the two clocks, so the closest of several pairs is kept.
constexpr int kClockReadings = 3;

}  // namespace

Clocks::Clocks(const Device& device) : device_(device) {
  for (const std::string suffix : {"KHR", "EXT"}) {
    if (!has_extension(device.adapter.support.offered, "VK_" + suffix + "_calibrated_timestamps")) {
      continue;
    }
    const std::string name = "vkGetPhysicalDeviceCalibrateableTimeDomains" + suffix;
    const PFN_vkGetPhysicalDeviceCalibrateableTimeDomainsKHR list =
        device.instance.vk.find.optional(name.c_str());
    if (list == nullptr) continue;
    const auto domains = enumerate<VkTimeDomainKHR>(name.c_str(), [&](auto count, auto items) {
      return list(device.adapter.handle, count, items);
    });
    if (std::ranges::count(domains, VK_TIME_DOMAIN_DEVICE_KHR) == 0) continue;
    get_ = device.vk.find.optional(("vkGetCalibratedTimestamps" + suffix).c_str());
    reads_host_ = os::kSteadyClockIsMonotonic &&
                  std::ranges::count(domains, VK_TIME_DOMAIN_CLOCK_MONOTONIC_KHR) != 0;
    if (get_ != nullptr) return;
  }
}

void Clocks::read(HalyardClocks& clocks) const {
  if (get_ == nullptr)
    throw Failure(HALYARD_UNSUPPORTED, "the driver has no calibrated timestamps");
  constexpr VkStructureType kType = VK_STRUCTURE_TYPE_CALIBRATED_TIMESTAMP_INFO_KHR;
  constexpr std::array<VkCalibratedTimestampInfoKHR, 2> kDomains{
      {{kType, nullptr, VK_TIME_DOMAIN_DEVICE_KHR},
       {kType, nullptr, VK_TIME_DOMAIN_CLOCK_MONOTONIC_KHR}}};
  std::uint64_t least_doubt_ns = UINT64_MAX;
  for (int reading = 0; reading < kClockReadings; ++reading) {
    std::array<std::uint64_t, 2> values{};
    std::uint64_t doubt_ns = 0;
    const std::int64_t began = os::now_ns();
    check(
        get_(device_.handle.get(), reads_host_ ? 2 : 1, kDomains.data(), values.data(), &doubt_ns),
        "vkGetCalibratedTimestampsKHR");
    if (!reads_host_) {
      doubt_ns = os::now_ns() - began;
      values[1] = began + (doubt_ns / 2);
    }
    if (doubt_ns > least_doubt_ns) continue;
    least_doubt_ns = doubt_ns;
    clocks.ticks = values[0];
    clocks.host_ns = static_cast<std::int64_t>(values[1]);
  }
}

}  // namespace halyard::vulkan
