#pragma once

#include <vulkan/vulkan_core.h>

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "halyard/export.h"

namespace halyard::test {

/// The settings of a library that stands in for the Vulkan loader. It forwards to the real one,
/// from above the layers, and alters what it is told to. It serves one instance at a time.
struct Shim {
  /// A way to present the machine's first physical device.
  struct Disguise {
    std::string name = "disguised";
    VkPhysicalDeviceType type = VK_PHYSICAL_DEVICE_TYPE_CPU;
    std::uint32_t api_version = VK_API_VERSION_1_3;
    /// Listed only for an instance that asks for portability drivers, as the loader would do.
    bool portability = false;
    /// Has a second queue family that only transfers. Its queue is really the first family's.
    bool copy_engine = false;
    bool graphics_queue = true;
    std::function<void(VkPhysicalDeviceLimits&)> lower_limits{};
    /// Of the first queue family, and of the copy engine. Timestamps have only the first's bits.
    std::array<std::uint32_t, 2> timestamp_bits{64, 64};
    /// Has VK_KHR_pipeline_executable_properties, with the made-up figures in shim.cpp.
    bool code_statistics = false;
  };

  /// The devices to list in place of the real ones.
  std::vector<Disguise> devices{};
  /// Reported by the instance, and the most that the layers and the driver are asked for.
  std::optional<std::uint32_t> instance_version{};
  /// Extensions and layers that are not offered.
  std::vector<std::string> hidden{};
  /// Instance extensions that are offered though the loader lacks them, and their functions.
  std::vector<std::string> invented{};
  std::map<std::string, PFN_vkVoidFunction> invented_functions{};
  /// Formats that are said to have no features. Images of them cannot be made.
  std::set<VkFormat> missing_formats{};
  /// The purposes of the one tool that is said to be attached, in place of the real ones.
  std::optional<VkToolPurposeFlags> tool{};
  bool calibrates_with_host = true;  ///< Otherwise the device's is the only time domain.
  /// Sees each watched call in shim.cpp's table, named as it is there, and one at a time. A result
  /// takes the call's place.
  std::function<std::optional<VkResult>(std::string_view call)> intercept{};
  /// Runs before `intercept` sees a vkWaitSemaphores, and may block without holding up other calls.
  std::function<void()> before_wait{};
  /// Whether an Xlib window is really a headless surface, so that any handles will do for one.
  bool headless = false;

  // What the backend has asked for.
  VkInstanceCreateFlags instance_flags = 0;
  std::vector<std::string> instance_extensions{};
  std::vector<std::string> device_extensions{};
  std::string opened{};  ///< The disguise's name.
  std::vector<std::string> object_names{};
  std::string labels{};  ///< Those in command buffers, as "outer(inner()next())".
  std::set<std::uint32_t> pool_families{};
  VkSwapchainCreateInfoKHR swapchain{};  ///< The last.
  std::uint32_t exclusive_buffers = 0;
  std::uint64_t descriptors_written = 0;
  std::size_t cache_data_size = 0;  ///< Of the last pipeline cache that was created.
  std::vector<std::vector<std::uint32_t>> modules{};  ///< The code of each shader module.
  /// The handles that have yet to be destroyed, each with the call that made it. Command buffers
  /// and descriptor sets go with their pools, and are left out.
  std::multimap<void*, std::string_view> live{};
};

HALYARD_EXPORT Shim& shim();

/// Waits until the real driver is idle, as a device is once it is lost. For Shim::intercept.
HALYARD_EXPORT void finish_real_work();

}  // namespace halyard::test
