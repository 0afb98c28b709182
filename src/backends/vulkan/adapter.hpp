#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "backends/vulkan/features.hpp"
#include "backends/vulkan/formats.hpp"
#include "backends/vulkan/set_limits.hpp"
#include "halyard/backend_graphics.h"
#include "halyard/backend_profiling.h"

namespace halyard::vulkan {

struct QueuePlace {
  std::uint32_t family = 0;
  std::uint32_t index = 0;
};

/// A physical device of Vulkan 1.2 or later.
class Adapter {
 public:
  /// Of a device that an application has `made`, it has only the queue and features that are given.
  Adapter(const InstanceFunctions& vk, VkPhysicalDevice device, std::uint32_t api_version,
          std::span<const std::string_view> instance_extensions, const ExternalDevice* made);

  /// It borrows from the Adapter, which must then stay where it is.
  HalyardDeviceInfo describe();
  /// For a HALYARD_QUEUE_*.
  bool has_timestamps(std::uint32_t queue) const { return profiling_.tick_bits[queue] != 0; }

  VkPhysicalDevice handle;
  Support support;
  Formats formats;
  SetLimits set_limits;
  VkPhysicalDeviceMemoryProperties memory{};
  /// The main queue, if it has one that runs kernels; then the transfer queue, if it has a second.
  std::vector<QueuePlace> queues;

 private:
  std::string driver_;
  std::string cache_key_;
  std::vector<const char*> capabilities_;
  bool draws_ = false;  ///< That takes dynamic rendering, and a main queue for graphics.
  HalyardGraphicsInfo graphics_{};
  HalyardProfilingInfo profiling_{sizeof(HalyardProfilingInfo), HALYARD_TIMING_STAMPS};
};

/// Such as "1.3.280".
std::string version_text(std::uint32_t api_version);

}  // namespace halyard::vulkan
