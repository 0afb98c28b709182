// Shader modules and pipelines.

#include <future>

#include "api/calls.hpp"
#include "objects/pipeline.hpp"

namespace halyard::webgpu {
namespace {

using Built = std::shared_ptr<const PipelineContent>;

WGPUCompilationMessage message_of(const compiler::Diagnostic& it, std::string_view source) {
  std::size_t offset = 0;
  for (std::uint32_t line = 1; line < it.line; ++line) offset = source.find('\n', offset) + 1;
  const bool is_error = it.level == compiler::Diagnostic::Level::error;
  return {.message = view_of(it.message),
          .type = is_error ? WGPUCompilationMessageType_Error : WGPUCompilationMessageType_Warning,
          .lineNum = it.line,
          .linePos = it.column,
          .offset = it.column == 0 ? 0 : offset + it.column - 1,
          .length = it.length};
}

std::shared_future<Built> build_in_background(Device& device, const auto* descriptor) {
  const auto promise = std::make_shared<std::promise<Built>>();
  std::shared_future<Built> future = promise->get_future();
  const auto or_fail = [promise](const auto& body) {
    try {
      body();
    } catch (...) {
      promise->set_exception(std::current_exception());
    }
  };
  or_fail([&] {
    const PipelineRequest request(device, required(descriptor, "the descriptor"));
    device.workers.run([&device, request, promise, or_fail] {
      or_fail([&] {
        const Built built = build_pipeline(device, request);
        if (built->kernel) must(built->kernel.wait());
        if (built->native) must(built->native.wait());
        promise->set_value(built);
      });
    });
  });
  return future;
}

template <class T>
WGPUFuture create_async(Device& device, const auto* descriptor, const auto& callback) {
  const std::shared_future<Built> built = build_in_background(device, descriptor);
  const auto wait = [built](std::chrono::nanoseconds timeout) {
    return built.wait_for(timeout) == std::future_status::ready;
  };
  const auto fire = [built, callback,
                     pipeline = Ref<T>::make(device, label_of(descriptor))](bool cancelled) {
    if (cancelled)
      return call_back(callback, WGPUCreatePipelineAsyncStatus_CallbackCancelled, nullptr,
                       view_of(kCancelled));
    try {
      pipeline->adopt(built.get());
      pipeline->valid = true;
    } catch (...) {
      const Failure failure = current_failure();
      const auto status = failure.cause == Cause::validation
                              ? WGPUCreatePipelineAsyncStatus_ValidationError
                              : WGPUCreatePipelineAsyncStatus_InternalError;
      // A lost device gives an invalid pipeline, and no error.
      if (!pipeline->device->is_lost()) {
        return call_back(callback, status, nullptr,
                         view_of(fmt::format("creating {}: {}", *pipeline, failure.message)));
      }
    }
    call_back(callback, WGPUCreatePipelineAsyncStatus_Success, handle_of(Ref(pipeline).leak()),
              view_of(""));
  };
  return device.events().add({callback.mode, &device, wait, fire});
}

}  // namespace
}  // namespace halyard::webgpu

using namespace halyard::webgpu;

WGPUShaderModule wgpuDeviceCreateShaderModule(WGPUDevice device,
                                              const WGPUShaderModuleDescriptor* descriptor) {
  return wgpuDeviceCreateShaderModuleTrusted(device, descriptor,
                                             WGPUShaderRuntimeChecks_BoundsChecks);
}

WGPUShaderModule wgpuDeviceCreateShaderModuleTrusted(WGPUDevice device,
                                                     const WGPUShaderModuleDescriptor* descriptor,
                                                     WGPUShaderRuntimeChecks runtimeChecks) {
  const bool bounds_checks = (runtimeChecks & WGPUShaderRuntimeChecks_BoundsChecks) != 0;
  return handle_of(create<ShaderModule>(*from(device), descriptor, bounds_checks).leak());
}

WGPUShaderModule wgpuDeviceCreateShaderModuleSpirV(
    WGPUDevice device, const WGPUShaderModuleDescriptorSpirV* descriptor) {
  if (descriptor == nullptr) return wgpuDeviceCreateShaderModule(device, nullptr);
  WGPUShaderSourceSPIRV source{
      {nullptr, WGPUSType_ShaderSourceSPIRV}, descriptor->sourceSize, descriptor->source};
  const WGPUShaderModuleDescriptor standard{&source.chain, descriptor->label};
  return wgpuDeviceCreateShaderModule(device, &standard);
}

WGPUFuture wgpuShaderModuleGetCompilationInfo(WGPUShaderModule shaderModule,
                                              WGPUCompilationInfoCallbackInfo callbackInfo) {
  const auto fire = [callbackInfo, module = from(shaderModule)->content](bool cancelled) {
    if (cancelled)
      return call_back(callbackInfo, WGPUCompilationInfoRequestStatus_CallbackCancelled, nullptr);
    std::vector<WGPUCompilationMessage> messages;
    if (module) {
      for (const auto& it : module->diagnostics)
        messages.push_back(message_of(it, *module->source.contents));
    }
    const WGPUCompilationInfo info{.messageCount = messages.size(), .messages = messages.data()};
    call_back(callbackInfo, WGPUCompilationInfoRequestStatus_Success, &info);
  };
  Device& device = Device::of(*from(shaderModule));
  return device.events().add({.mode = callbackInfo.mode, .device = &device, .fire = fire});
}

WGPUComputePipeline wgpuDeviceCreateComputePipeline(
    WGPUDevice device, const WGPUComputePipelineDescriptor* descriptor) {
  return handle_of(create<ComputePipeline>(*from(device), descriptor).leak());
}

WGPURenderPipeline wgpuDeviceCreateRenderPipeline(WGPUDevice device,
                                                  const WGPURenderPipelineDescriptor* descriptor) {
  return handle_of(create<RenderPipeline>(*from(device), descriptor).leak());
}

WGPUFuture wgpuDeviceCreateComputePipelineAsync(
    WGPUDevice device, const WGPUComputePipelineDescriptor* descriptor,
    WGPUCreateComputePipelineAsyncCallbackInfo callbackInfo) {
  return create_async<ComputePipeline>(*from(device), descriptor, callbackInfo);
}

WGPUFuture wgpuDeviceCreateRenderPipelineAsync(
    WGPUDevice device, const WGPURenderPipelineDescriptor* descriptor,
    WGPUCreateRenderPipelineAsyncCallbackInfo callbackInfo) {
  return create_async<RenderPipeline>(*from(device), descriptor, callbackInfo);
}

WGPUBindGroupLayout wgpuComputePipelineGetBindGroupLayout(WGPUComputePipeline computePipeline,
                                                          uint32_t groupIndex) {
  return handle_of(from(computePipeline)->layout_of_group(groupIndex).leak());
}

WGPUBindGroupLayout wgpuRenderPipelineGetBindGroupLayout(WGPURenderPipeline renderPipeline,
                                                         uint32_t groupIndex) {
  return handle_of(from(renderPipeline)->layout_of_group(groupIndex).leak());
}
