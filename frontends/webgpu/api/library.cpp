// The functions that are about the library itself, and those of wgpu.h that it does not support.

#include <array>

#include "api/calls.hpp"

namespace halyard::webgpu {
namespace {

struct Function {
  std::string_view name;
  WGPUProc address;
};

void unsupported(Encoder& encoder, std::string_view call) {
  encoder.encode(call, [](Stream&) { fail("it is not supported"); });
}

std::nullptr_t unsupported(std::string_view call) {
  write_log(WGPULogLevel_Warn, fmt::format("{} is not supported", call));
  return nullptr;
}

WGPURegistryReport report_on(Kind kind) {
  return {.numAllocated = live_count(kind), .numKeptFromUser = live_count(kind)};
}

}  // namespace
}  // namespace halyard::webgpu

using namespace halyard::webgpu;

WGPUProc wgpuGetProcAddress(WGPUStringView procName) {
#define HALYARD_FUNCTION(name) Function{#name, reinterpret_cast<WGPUProc>(name)},
  static const auto functions = std::to_array<Function>({
#include "functions.inc"
      HALYARD_FUNCTION(wgpuDeviceSetLoggingCallback) HALYARD_FUNCTION(wgpuDeviceTick)});
  const auto* found = std::ranges::find(functions, text_of(procName), &Function::name);
  return found != functions.end() ? found->address : nullptr;
}

// That of the wgpu-native whose headers these are, a byte for each part: 29.0.1.1.
uint32_t wgpuGetVersion() { return 0x1D000101; }

void wgpuSetLogCallback(WGPULogCallback callback, void* userdata) {
  set_log_callback(callback, userdata);
}
void wgpuSetLogLevel(WGPULogLevel level) { set_log_level(level); }

void wgpuGenerateReport(WGPUInstance, WGPUGlobalReport* report) {
  using enum Kind;
  *report = {.surfaces = report_on(surface),
             .hub = {.adapters = report_on(adapter),
                     .devices = report_on(device),
                     .queues = report_on(device),
                     .pipelineLayouts = report_on(pipeline_layout),
                     .shaderModules = report_on(shader_module),
                     .bindGroupLayouts = report_on(bind_group_layout),
                     .bindGroups = report_on(bind_group),
                     .commandBuffers = report_on(command_buffer),
                     .renderBundles = report_on(render_bundle),
                     .renderPipelines = report_on(render_pipeline),
                     .computePipelines = report_on(compute_pipeline),
                     .querySets = report_on(query_set),
                     .buffers = report_on(buffer),
                     .textures = report_on(texture),
                     .textureViews = report_on(texture_view),
                     .samplers = report_on(sampler)}};
}

void* wgpuDeviceGetNativeMetalDevice(WGPUDevice) { return unsupported("Metal"); }
void* wgpuQueueGetNativeMetalCommandQueue(WGPUQueue) { return unsupported("Metal"); }
void* wgpuTextureGetNativeMetalTexture(WGPUTexture) { return unsupported("Metal"); }

WGPUBool wgpuDeviceStartGraphicsDebuggerCapture(WGPUDevice) {
  unsupported("starting a debugger's capture");
  return 0;
}

void wgpuDeviceStopGraphicsDebuggerCapture(WGPUDevice) {
  unsupported("stopping a debugger's capture");
}

#define HALYARD_UNSUPPORTED_QUERIES(Name)                                                     \
  void wgpu##Name##BeginPipelineStatisticsQuery(WGPU##Name encoder, WGPUQuerySet, uint32_t) { \
    unsupported(*from(encoder), "BeginPipelineStatisticsQuery");                              \
  }                                                                                           \
  void wgpu##Name##EndPipelineStatisticsQuery(WGPU##Name encoder) {                           \
    unsupported(*from(encoder), "EndPipelineStatisticsQuery");                                \
  }

HALYARD_UNSUPPORTED_QUERIES(ComputePassEncoder)
HALYARD_UNSUPPORTED_QUERIES(RenderPassEncoder)
