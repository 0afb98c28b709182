#pragma once

#include <string_view>

/// Constants that differ between operating systems.
namespace halyard::os {

#if defined(__APPLE__)
inline constexpr const char* kVulkanLoader = "libvulkan.1.dylib";
#elif defined(__ANDROID__)
inline constexpr const char* kVulkanLoader = "libvulkan.so";
#else
inline constexpr const char* kVulkanLoader = "libvulkan.so.1";
#endif

/// The file ending of a library that is loaded at run time. CMake gives it to modules on macOS too.
inline constexpr std::string_view kModuleExtension = ".so";
/// Separates the paths in an environment variable.
inline constexpr char kPathSeparator = ':';

/// Whether std::chrono::steady_clock is CLOCK_MONOTONIC.
#ifdef __linux__
inline constexpr bool kSteadyClockIsMonotonic = true;
#else
inline constexpr bool kSteadyClockIsMonotonic = false;
#endif

}  // namespace halyard::os
