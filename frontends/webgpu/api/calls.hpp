#pragma once

#include <algorithm>
#include <string_view>

#include "base/log.hpp"
#include "device/device.hpp"

/// What the C functions share.
namespace halyard::webgpu {

/// For a call that has no device to report to. Returns whether `body` succeeded.
bool logged(std::string_view call, const auto& body) {
  try {
    body();
    return true;
  } catch (...) {
    write_log(WGPULogLevel_Error, fmt::format("{}: {}", call, current_failure().message));
    return false;
  }
}

inline WGPUStatus status_of(bool succeeded) {
  return succeeded ? WGPUStatus_Success : WGPUStatus_Error;
}

/// Calls the callback of a WGPU*CallbackInfo, if it has one.
void call_back(const auto& info, auto... arguments) {
  if (info.callback != nullptr) info.callback(arguments..., info.userdata1, info.userdata2);
}

inline constexpr std::string_view kCancelled = "the instance was released";

/// A copy for the program, which a FreeMembers function gives to `delete[]`.
template <class Items>
auto* copy_out(const Items& items) {
  auto* const copy = new typename Items::value_type[items.size()];
  std::ranges::copy(items, copy);
  return copy;
}

/// Fills in a WGPUSupported*Features.
void write_features(const auto& features, auto* out) {
  out->featureCount = features.size();
  out->features = copy_out(features);
}

WGPUStatus write_adapter_info(const DeviceInfo& device, WGPUAdapterInfo* out);

}  // namespace halyard::webgpu
