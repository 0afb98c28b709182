#include "backends/vulkan/window_systems.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <string>

#include "backends/vulkan/instance.hpp"

namespace halyard::vulkan {
namespace {

/// The layout of VkXlibSurfaceCreateInfoKHR and its like, whose own declarations need their window
/// system's headers.
template <class Window>
struct NativeSurfaceInfo {
  VkStructureType type;
  const void* next;
  VkFlags flags;
  void* display;
  Window window;
};

template <VkStructureType Type, class Window>
Owner<VkSurfaceKHR, VkInstance> create_on(const Instance& instance, const char* function,
                                          const HalyardSurfaceDesc& desc) {
  using Info = NativeSurfaceInfo<Window>;
  using Create = VkResult (*)(VkInstance, const Info*, const VkAllocationCallbacks*, VkSurfaceKHR*);
  const Create make = instance.vk.find(function);
  return create(instance.handle.get(), make, instance.vk.DestroySurfaceKHR,
                Info{Type, nullptr, 0, desc.display, static_cast<Window>(desc.window)}, function);
}

struct WindowSystem {
  std::string_view name;
  const char* extension;
  const char* function;
  Owner<VkSurfaceKHR, VkInstance> (*create)(const Instance&, const char*,
                                            const HalyardSurfaceDesc&);
};

constexpr auto kWindowSystems = std::to_array<WindowSystem>({
    {"xlib", "VK_KHR_xlib_surface", "vkCreateXlibSurfaceKHR",
     create_on<VK_STRUCTURE_TYPE_XLIB_SURFACE_CREATE_INFO_KHR, unsigned long>},
    {"xcb", "VK_KHR_xcb_surface", "vkCreateXcbSurfaceKHR",
     create_on<VK_STRUCTURE_TYPE_XCB_SURFACE_CREATE_INFO_KHR, std::uint32_t>},
    {"wayland", "VK_KHR_wayland_surface", "vkCreateWaylandSurfaceKHR",
     create_on<VK_STRUCTURE_TYPE_WAYLAND_SURFACE_CREATE_INFO_KHR, std::uintptr_t>},
});

bool names_a_display() {
  constexpr std::array kVariables{"DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"};
  return std::ranges::any_of(kVariables, [](const char* name) {
    const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): Halyard sets none
    return value != nullptr && value[0] != '\0';
  });
}

}  // namespace

std::vector<const char*> window_extensions(std::span<const VkExtensionProperties> offered) {
  std::vector<const char*> names;
  if (!names_a_display()) return names;
  for (const WindowSystem& system : kWindowSystems) {
    if (has_extension(offered, system.extension)) names.push_back(system.extension);
  }
  if (names.empty()) return names;
  names.push_back(VK_KHR_SURFACE_EXTENSION_NAME);
  if (has_extension(offered, VK_EXT_SURFACE_MAINTENANCE_1_EXTENSION_NAME)) {
    names.push_back(VK_KHR_GET_SURFACE_CAPABILITIES_2_EXTENSION_NAME);
    names.push_back(VK_EXT_SURFACE_MAINTENANCE_1_EXTENSION_NAME);
  }
  return names;
}

Owner<VkSurfaceKHR, VkInstance> create_native_surface(const Instance& instance,
                                                      const HalyardSurfaceDesc& desc) {
  std::string usable;
  for (const WindowSystem& system : kWindowSystems) {
    if (std::ranges::count(instance.for_windows, system.extension) == 0) continue;
    if (system.name == desc.system) return system.create(instance, system.function, desc);
    usable.append(usable.empty() ? "" : ", ").append(system.name);
  }
  throw Failure(HALYARD_UNSUPPORTED, std::string("Vulkan cannot present to a ") + desc.system +
                                         " window on this platform, only to: " + usable);
}

}  // namespace halyard::vulkan
