#include "workloads/step_chain.hpp"

#include <algorithm>

namespace halyard::bench {
namespace {

KernelSpec step_kernel(const Shader& shader, std::uint32_t salt, std::uint32_t rounds) {
  const auto reference = [=](std::span<const Words> inputs, std::span<std::uint32_t> output) {
    std::ranges::copy(inputs[0], output.begin());
    for (std::uint32_t i = 0; i < rounds; ++i) {
      for (std::uint32_t& value : output) value = (value ^ value >> 15) * 0x2c1b3c6dU + salt;
    }
  };
  return {shader, {{"salt", salt}, {"rounds", rounds}}, reference};
}

std::vector<KernelSpec> step_kernels(std::uint32_t rounds, std::uint32_t growth) {
  const Shader shader = load_shader("step");
  std::vector<KernelSpec> kernels;
  for (std::uint32_t i = 0; i < kStepKernels; ++i, rounds *= growth) {
    kernels.push_back(step_kernel(shader, i + 1, rounds));
  }
  return kernels;
}

}  // namespace

std::uint32_t step_count(const Bench& bench) {
  return bench.pick<std::uint32_t>({.smoke = 64, .small = 1000, .full = 1000});
}

std::vector<KernelSpec> step_kernels() { return step_kernels(1, 1); }
std::vector<KernelSpec> unequal_step_kernels() { return step_kernels(4, 2); }

ChainEnds add_chain(Workload& workload, const ChainDesc& desc) {
  const BufferId input = workload.add_random_input(kStepBytes);
  BufferId last = input;
  for (std::uint32_t i = 0; i < desc.length; ++i) {
    const BufferId next = workload.add_buffer(kStepBytes);
    const std::uint32_t kernel = (desc.first_kernel + i * desc.kernel_stride) % kStepKernels;
    workload.steps.push_back({.kernel = kernel, .bind = {last, next}, .level = i});
    last = next;
  }
  workload.outputs.push_back(last);
  return {input, last};
}

}  // namespace halyard::bench
