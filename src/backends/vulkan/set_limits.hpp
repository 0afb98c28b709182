#pragma once

#include <cstdint>
#include <optional>

#include "backends/vulkan/features.hpp"

namespace halyard::vulkan {

/// From Mesa 24, lavapipe maps memory for each descriptor set. It also makes a set for each push
/// and each bind with dynamic offsets, and keeps those until the command buffer has run. Linux
/// limits a process's mappings, and lavapipe crashes when it is refused one.
///
/// All are zero on other drivers.
struct SetLimits {
  SetLimits() = default;
  /// `map_count` replaces the system's vm.max_map_count, and applies it to any driver that has push
  /// descriptors.
  SetLimits(const Support& support, std::optional<std::uint32_t> map_count);

  explicit operator bool() const { return alive != 0; }

  /// Counts a new set among those of the whole process, or throws. Sets for a plan that runs `once`
  /// get half of the room, as the runtime can push their descriptors instead.
  void admit(bool once) const;
  void release(std::uint32_t sets) const;
  /// Whether a set that falls idle should be freed, and not kept for reuse.
  bool are_scarce() const;

  std::uint32_t alive = 0;
  std::uint32_t temporary = 0;       ///< For one command buffer.
  std::uint32_t in_plan = 0;         ///< As HalyardDeviceInfo::max_plan_sets.
  std::uint32_t sampled_shapes = 0;  ///< See SampledShapes.
};

/// The least that VK_KHR_push_descriptor allows.
inline constexpr std::uint32_t kMaxPushedDescriptors = 32;

}  // namespace halyard::vulkan
