#pragma once

#include <vulkan/vulkan_core.h>

#include <string>
#include <utility>

#include "halyard/device.hpp"
#include "halyard/entry_point.hpp"

/// For programs that also use Vulkan directly. No other public header includes Vulkan's.
namespace halyard::vulkan {

/// They belong to the Device, and last as long as it does.
struct Handles {
  PFN_vkGetInstanceProcAddr get_instance_proc_addr = nullptr;
  VkInstance instance = VK_NULL_HANDLE;
  VkPhysicalDevice physical_device = VK_NULL_HANDLE;
  VkDevice device = VK_NULL_HANDLE;
};

/// Fails with ErrorCode::not_found for a device of another backend.
inline Result<Handles> handles(const Device& device) {
  Result<Handles> all = Handles{};
  const auto get = [&]<class Handle>(const char* name, Handle Handles::* member) {
    if (!all) return;
    if (const Result<void*> native = device.native(name)) {
      (*all).*member = reinterpret_cast<Handle>(*native);
    } else {
      all = std::unexpected(native.error());
    }
  };
  get("VkDevice", &Handles::device);
  get("VkPhysicalDevice", &Handles::physical_device);
  get("VkInstance", &Handles::instance);
  get("vkGetInstanceProcAddr", &Handles::get_instance_proc_addr);
  return all;
}

/// A variant for KernelDesc::raw, of a module that was made on the same VkDevice.
inline Variant variant_of(VkShaderModule module, std::string symbol = "main") {
  return {.name = "native", .format = "spirv", .symbol = std::move(symbol), .native = module};
}

}  // namespace halyard::vulkan
