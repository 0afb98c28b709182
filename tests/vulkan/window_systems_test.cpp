// The window systems of other platforms. Their handles must arrive in Vulkan's own structs.
#include <algorithm>

#include "vulkan/through_shim.hpp"

// What vulkan_win32.h takes from windows.h.
using HINSTANCE = void*;
using HWND = void*;
using HANDLE = void*;
using HMONITOR = void*;
using DWORD = std::uint32_t;
using LPCWSTR = const wchar_t*;
struct SECURITY_ATTRIBUTES;

#include <vulkan/vulkan_android.h>
#include <vulkan/vulkan_metal.h>
#include <vulkan/vulkan_win32.h>

namespace halyard::test {
namespace {

class ForeignWindows : public ThroughShim {
 protected:
  /// What the driver's function is given for `window`. That function then fails.
  template <class Info>
  Info asked_for(const char* extension, const char* function, NativeWindow window) {
    static Info asked;
    shim().invented = {extension};
    shim().invented_functions[function] = reinterpret_cast<PFN_vkVoidFunction>(
        +[](VkInstance, const Info* info, const VkAllocationCallbacks*, VkSurfaceKHR*) {
          asked = *info;
          return VK_ERROR_OUT_OF_HOST_MEMORY;
        });
    device_ = must(open());
    EXPECT_EQ(std::ranges::count(shim().instance_extensions, extension), 1);
    EXPECT_ERROR(device_.create_surface({.window = window}), out_of_memory, function);
    EXPECT_EQ(asked.pNext, nullptr);
    EXPECT_EQ(asked.flags, 0U);
    return asked;
  }

  int module_ = 0;
  int window_ = 0;
};

TEST_F(ForeignWindows, OfWin32) {
  const auto info = asked_for<VkWin32SurfaceCreateInfoKHR>(VK_KHR_WIN32_SURFACE_EXTENSION_NAME,
                                                           "vkCreateWin32SurfaceKHR",
                                                           Win32Window{&module_, &window_});
  EXPECT_EQ(info.sType, VK_STRUCTURE_TYPE_WIN32_SURFACE_CREATE_INFO_KHR);
  EXPECT_EQ(info.hinstance, &module_);
  EXPECT_EQ(info.hwnd, &window_);
}

TEST_F(ForeignWindows, OfAndroid) {
  const auto info = asked_for<VkAndroidSurfaceCreateInfoKHR>(
      VK_KHR_ANDROID_SURFACE_EXTENSION_NAME, "vkCreateAndroidSurfaceKHR", AndroidWindow{&window_});
  EXPECT_EQ(info.sType, VK_STRUCTURE_TYPE_ANDROID_SURFACE_CREATE_INFO_KHR);
  EXPECT_EQ(static_cast<void*>(info.window), &window_);
}

TEST_F(ForeignWindows, OfMetal) {
  const auto info = asked_for<VkMetalSurfaceCreateInfoEXT>(
      VK_EXT_METAL_SURFACE_EXTENSION_NAME, "vkCreateMetalSurfaceEXT", MetalLayer{&window_});
  EXPECT_EQ(info.sType, VK_STRUCTURE_TYPE_METAL_SURFACE_CREATE_INFO_EXT);
  EXPECT_EQ(info.pLayer, &window_);
}

}  // namespace
}  // namespace halyard::test
