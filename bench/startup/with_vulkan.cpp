// Starts from SPIR-V files and a VkPipelineCache. Arguments: the DeviceIdentity and the Robustness.
#include <array>

#include "runners/vulkan_gpu.hpp"
#include "startup/protocol.hpp"

namespace halyard::bench::startup {
namespace {

using namespace raw;

constexpr auto kStorage = vk::DescriptorType::eStorageBuffer;
constexpr auto kCompute = vk::ShaderStageFlagBits::eCompute;

std::vector<vk::raii::Pipeline> create_pipelines(const Run& run, const vk::raii::Device& device,
                                                 const vk::raii::PipelineCache& cache,
                                                 vk::PipelineLayout layout) {
  std::vector<vk::raii::ShaderModule> modules;
  std::vector<vk::ComputePipelineCreateInfo> infos;
  for (std::uint32_t i = 0; i < run.kernels(); ++i) {
    const auto code = read_file<std::uint32_t>(run.assets() / (kernel_name(i) + ".spv"));
    modules.push_back(
        device.createShaderModule({.codeSize = bytes_of(code).size(), .pCode = code.data()}));
    infos.push_back({.stage = {.stage = kCompute, .module = modules.back(), .pName = "main"},
                     .layout = layout});
  }
  return device.createComputePipelines(cache, infos);
}

void start(Run& run) {
  const std::uint64_t output_size = run.kernels() * kBytes;
  const Gpu gpu({run.number(0), run.number(1), run.number(2)},
                static_cast<Robustness>(run.number(3)), output_size);
  const vk::raii::Device& device = gpu.device();
  const std::filesystem::path cache_file = run.home() / "pipelines";
  std::vector<std::byte> saved;
  if (std::filesystem::exists(cache_file)) saved = read_file<std::byte>(cache_file);
  const vk::raii::PipelineCache cache =
      device.createPipelineCache({.initialDataSize = saved.size(), .pInitialData = saved.data()});
  run.spent(&Times::opening);

  const std::array<vk::DescriptorSetLayoutBinding, 2> bindings{
      {{0, kStorage, 1, kCompute}, {1, kStorage, 1, kCompute}}};
  const vk::raii::DescriptorSetLayout set_layout = device.createDescriptorSetLayout(
      {.bindingCount = count(bindings), .pBindings = bindings.data()});
  const vk::raii::PipelineLayout layout =
      device.createPipelineLayout({.setLayoutCount = 1, .pSetLayouts = &*set_layout});
  const std::vector<vk::raii::Pipeline> pipelines = create_pipelines(run, device, cache, layout);
  run.spent(&Times::building);

  // The input follows the outputs.
  const Allocation arena = gpu.allocate(output_size + kBytes, Memory::eDeviceLocal);
  const vk::DescriptorPoolSize pool_size{kStorage, run.kernels() * count(bindings)};
  const vk::raii::DescriptorPool pool = device.createDescriptorPool(
      {.maxSets = run.kernels(), .poolSizeCount = 1, .pPoolSizes = &pool_size});
  const std::vector<vk::DescriptorSetLayout> set_layouts(run.kernels(), set_layout);
  auto sets = device.allocateDescriptorSets({.descriptorPool = pool,
                                             .descriptorSetCount = count(set_layouts),
                                             .pSetLayouts = set_layouts.data()});
  gpu.transfer([&](const vk::raii::CommandBuffer& commands) {
    commands.updateBuffer<std::byte>(arena.buffer, output_size, run.input());
    barrier(commands, raw::Stage::eTransfer, raw::Access::eTransferWrite,
            raw::Stage::eComputeShader, raw::Access::eShaderRead);
    for (std::uint32_t i = 0; i < run.kernels(); ++i) {
      const vk::DescriptorSet set = sets[i].release();  // It goes with the pool.
      const std::array<vk::DescriptorBufferInfo, 2> ranges{
          {{arena.buffer, output_size, kBytes}, {arena.buffer, i * kBytes, kBytes}}};
      const vk::WriteDescriptorSet write{.dstSet = set,
                                         .descriptorCount = count(ranges),
                                         .descriptorType = kStorage,
                                         .pBufferInfo = ranges.data()};
      device.updateDescriptorSets(write, {});
      commands.bindPipeline(vk::PipelineBindPoint::eCompute, pipelines[i]);
      commands.bindDescriptorSets(vk::PipelineBindPoint::eCompute, layout, 0, set, {});
      commands.dispatch(kGroups, 1, 1);
    }
    barrier(commands, raw::Stage::eComputeShader, raw::Access::eShaderWrite, raw::Stage::eTransfer,
            raw::Access::eTransferRead);
  });
  std::vector<std::uint32_t> words(run.kernels() * kWords);
  gpu.read({arena.buffer, 0, output_size}, writable_bytes_of(words));
  run.finish(words);

  const std::vector<std::uint8_t> data = cache.getData();
  if (data.size() != saved.size()) write_file(cache_file, bytes_of(data));
}

}  // namespace
}  // namespace halyard::bench::startup

int main(int argc, char** argv) {
  using namespace halyard::bench::startup;
  return run_program(argc, argv, start);
}
