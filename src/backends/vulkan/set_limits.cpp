#include "backends/vulkan/set_limits.hpp"

#include <algorithm>
#include <atomic>
#include <fstream>
#include <string>

#include "backends/vulkan/failure.hpp"

namespace halyard::vulkan {
namespace {

std::atomic<std::uint32_t>& sets_alive() {
  static std::atomic<std::uint32_t> alive = 0;
  return alive;
}

std::optional<std::uint32_t> map_count_for(const Properties& driver) {
  if (driver.v12.driverID != VK_DRIVER_ID_MESA_LLVMPIPE ||
      VK_API_VERSION_MAJOR(driver.v10.driverVersion) < 24) {
    return std::nullopt;
  }
  std::uint32_t limit = 0;
  return std::ifstream("/proc/sys/vm/max_map_count") >> limit ? std::optional(limit) : std::nullopt;
}

}  // namespace

SetLimits::SetLimits(const Support& support, std::optional<std::uint32_t> map_count) {
  const bool can_push = has_extension(support.offered, VK_KHR_PUSH_DESCRIPTOR_EXTENSION_NAME);
  if (!map_count || !can_push) map_count = map_count_for(support.properties);
  if (!map_count) return;
  // An eighth is left for libraries, threads and memory.
  const std::uint32_t eighth = std::max(*map_count / 8, 4U);
  alive = 5 * eighth;
  temporary = 2 * eighth;
  sampled_shapes = 3 * eighth;  // Each takes up to two mappings for one way of sampling it.
  if (can_push) in_plan = temporary / HALYARD_OFFSET_BINDS_PER_SET;
}

void SetLimits::admit(bool once) const {
  if (alive == 0) return;
  const std::uint32_t most = once ? alive / 2 : alive;
  if (++sets_alive() <= most) return;
  --sets_alive();
  throw Failure(HALYARD_LIMIT_EXCEEDED,
                "the driver maps memory for each descriptor set, and the system's vm.max_map_count "
                "leaves room for " +
                    std::to_string(most) +
                    "; drop some Programs or bind groups, or raise that limit");
}

void SetLimits::release(std::uint32_t sets) const {
  if (alive != 0) sets_alive() -= sets;
}

bool SetLimits::are_scarce() const { return alive != 0 && sets_alive() > alive / 4; }

}  // namespace halyard::vulkan
