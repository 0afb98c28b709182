#include "backends/vulkan/window_systems.hpp"

#include <algorithm>
#include <array>
#include <string>

#include "backends/vulkan/instance.hpp"
#include "os/process.hpp"

namespace halyard::vulkan {
namespace {

// The layouts of VkXlibSurfaceCreateInfoKHR and its like, whose own declarations need their window
// system's headers.
template <VkStructureType Type, class Window>
struct WindowOnDisplay {
  explicit WindowOnDisplay(const HalyardSurfaceDesc& desc)
      : display(desc.display), window(static_cast<Window>(desc.window)) {}

  VkStructureType type = Type;
  const void* next = nullptr;
  VkFlags flags = 0;
  void* display;
  Window window;
};

template <VkStructureType Type>
struct WindowAlone {
  explicit WindowAlone(const HalyardSurfaceDesc& desc) : window(desc.window) {}

  VkStructureType type = Type;
  const void* next = nullptr;
  VkFlags flags = 0;
  std::uintptr_t window;
};

template <class Info>
Owner<VkSurfaceKHR, VkInstance> create_on(const Instance& instance, const char* function,
                                          const HalyardSurfaceDesc& desc) {
  using Create = VkResult (*)(VkInstance, const Info*, const VkAllocationCallbacks*, VkSurfaceKHR*);
  const Create make = instance.vk.find(function);
  return create(instance.handle.get(), make, instance.vk.DestroySurfaceKHR, Info(desc), function);
}

struct WindowSystem {
  std::string_view name;
  const char* extension;
  const char* function;
  Owner<VkSurfaceKHR, VkInstance> (*create)(const Instance&, const char*,
                                            const HalyardSurfaceDesc&);
  bool needs_display = false;
};

constexpr auto kWindowSystems = std::to_array<WindowSystem>({
    {"xlib", "VK_KHR_xlib_surface", "vkCreateXlibSurfaceKHR",
     create_on<WindowOnDisplay<VK_STRUCTURE_TYPE_XLIB_SURFACE_CREATE_INFO_KHR, unsigned long>>,
     true},
    {"xcb", "VK_KHR_xcb_surface", "vkCreateXcbSurfaceKHR",
     create_on<WindowOnDisplay<VK_STRUCTURE_TYPE_XCB_SURFACE_CREATE_INFO_KHR, std::uint32_t>>,
     true},
    {"wayland", "VK_KHR_wayland_surface", "vkCreateWaylandSurfaceKHR",
     create_on<WindowOnDisplay<VK_STRUCTURE_TYPE_WAYLAND_SURFACE_CREATE_INFO_KHR, std::uintptr_t>>,
     true},
    {"win32", "VK_KHR_win32_surface", "vkCreateWin32SurfaceKHR",
     create_on<WindowOnDisplay<VK_STRUCTURE_TYPE_WIN32_SURFACE_CREATE_INFO_KHR, std::uintptr_t>>},
    {"android", "VK_KHR_android_surface", "vkCreateAndroidSurfaceKHR",
     create_on<WindowAlone<VK_STRUCTURE_TYPE_ANDROID_SURFACE_CREATE_INFO_KHR>>},
    {"metal", "VK_EXT_metal_surface", "vkCreateMetalSurfaceEXT",
     create_on<WindowAlone<VK_STRUCTURE_TYPE_METAL_SURFACE_CREATE_INFO_EXT>>},
});

bool names_a_display() {
  constexpr std::array kVariables{"DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"};
  return std::ranges::any_of(kVariables,
                             [](const char* name) { return !os::environment(name).empty(); });
}

}  // namespace

std::vector<const char*> window_extensions(std::span<const VkExtensionProperties> offered) {
  std::vector<const char*> names;
  const bool has_display = names_a_display();
  for (const WindowSystem& system : kWindowSystems) {
    if (system.needs_display && !has_display) continue;
    if (has_extension(offered, system.extension)) names.push_back(system.extension);
  }
  if (names.empty()) return names;
  names.push_back(VK_KHR_SURFACE_EXTENSION_NAME);
  if (has_extension(offered, VK_EXT_SWAPCHAIN_COLOR_SPACE_EXTENSION_NAME)) {
    names.push_back(VK_EXT_SWAPCHAIN_COLOR_SPACE_EXTENSION_NAME);
  }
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
