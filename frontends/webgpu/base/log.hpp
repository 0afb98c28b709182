#pragma once

#include <string_view>

#include "base/webgpu.hpp"

/// Messages that WebGPU has no other way to deliver. They go to the callback of wgpu.h if there is
/// one, and otherwise to standard error.
namespace halyard::webgpu {

void write_log(WGPULogLevel level, std::string_view message);
void set_log_callback(WGPULogCallback callback, void* userdata);
void set_log_level(WGPULogLevel level);

}  // namespace halyard::webgpu
