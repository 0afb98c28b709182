// Starts from WGSL files. wgpu-native has no pipeline cache, so only the driver's helps it.
// Arguments: the DeviceIdentity.
#include <array>

#include "runners/wgpu_gpu.hpp"
#include "startup/protocol.hpp"

namespace halyard::bench::startup {
namespace {

using namespace wgpu;

void start(Run& run) {
  const Gpu gpu({run.number(0), run.number(1), run.number(2)});
  run.spent(&Times::opening);

  const auto storage = [](std::uint32_t binding, WGPUBufferBindingType type) {
    return WGPUBindGroupLayoutEntry{
        .binding = binding, .visibility = WGPUShaderStage_Compute, .buffer = {.type = type}};
  };
  const std::array bindings{storage(0, WGPUBufferBindingType_ReadOnlyStorage),
                            storage(1, WGPUBufferBindingType_Storage)};
  const Layout layout = gpu.create_layout(bindings);
  std::vector<Owned<WGPUComputePipeline>> pipelines;
  for (std::uint32_t i = 0; i < run.kernels(); ++i) {
    const auto code = read_file<char>(run.assets() / (kernel_name(i) + ".wgsl"));
    pipelines.push_back(gpu.create_pipeline(layout.pipeline.get(), {code.data(), code.size()}));
  }
  gpu.throw_any_error();
  run.spent(&Times::building);

  const auto input = gpu.create_buffer(kBytes, WGPUBufferUsage_Storage);
  const auto output =
      gpu.create_buffer(run.kernels() * kBytes, WGPUBufferUsage_Storage | WGPUBufferUsage_CopySrc);
  wgpuQueueWriteBuffer(gpu.queue(), input.get(), 0, run.input().data(), kBytes);
  gpu.submit([&](WGPUCommandEncoder encoder) {
    const auto pass = own(wgpuCommandEncoderBeginComputePass(encoder, nullptr));
    for (std::uint32_t i = 0; i < run.kernels(); ++i) {
      const std::array<WGPUBindGroupEntry, 2> ranges{
          {{.binding = 0, .buffer = input.get(), .size = kBytes},
           {.binding = 1, .buffer = output.get(), .offset = i * kBytes, .size = kBytes}}};
      const WGPUBindGroupDescriptor desc{
          .layout = layout.group.get(), .entryCount = ranges.size(), .entries = ranges.data()};
      const auto group = own(wgpuDeviceCreateBindGroup(gpu.device(), &desc));
      wgpuComputePassEncoderSetPipeline(pass.get(), pipelines[i].get());
      wgpuComputePassEncoderSetBindGroup(pass.get(), 0, group.get(), 0, nullptr);
      wgpuComputePassEncoderDispatchWorkgroups(pass.get(), kGroups, 1, 1);
    }
    wgpuComputePassEncoderEnd(pass.get());
  });
  std::vector<std::uint32_t> words(run.kernels() * kWords);
  gpu.read(output.get(), words);
  run.finish(words);
}

}  // namespace
}  // namespace halyard::bench::startup

int main(int argc, char** argv) {
  using namespace halyard::bench::startup;
  return run_program(argc, argv, start);
}
