#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

// Definitions take their visibility from these declarations.
#pragma GCC visibility push(default)
#include <webgpu.h>
#include <wgpu.h>
// Dawn's.
extern "C" {
struct WGPULoggingCallbackInfo {
  WGPUChainedStruct* nextInChain;
  void (*callback)(std::uint32_t type, WGPUStringView message, void* userdata1, void* userdata2);
  void* userdata1;
  void* userdata2;
};
void wgpuDeviceSetLoggingCallback(WGPUDevice device, WGPULoggingCallbackInfo callbackInfo);
void wgpuDeviceTick(WGPUDevice device);
}
#pragma GCC visibility pop

/// The C headers, and their strings and arrays as C++ views.
namespace halyard::webgpu {

/// Whether a string is absent, as opposed to empty.
inline bool is_null(WGPUStringView text) {
  return text.data == nullptr && text.length == WGPU_STRLEN;
}

inline std::string_view text_of(WGPUStringView text) {
  if (text.data == nullptr) return {};
  return text.length == WGPU_STRLEN ? std::string_view(text.data)
                                    : std::string_view(text.data, text.length);
}

inline WGPUStringView view_of(std::string_view text) { return {text.data(), text.size()}; }

/// The label of a descriptor, which may be null.
inline std::string_view label_of(const auto* descriptor) {
  return descriptor != nullptr ? text_of(descriptor->label) : std::string_view();
}

}  // namespace halyard::webgpu
