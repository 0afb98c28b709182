#include "workloads/matvec_chain.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <numeric>

#include "report.hpp"

namespace halyard::bench {
namespace {

constexpr std::uint64_t kWordSize = sizeof(std::uint32_t);

KernelSpec stream_kernel(std::uint32_t loads) {
  const auto reference = [](std::span<const Words> inputs, std::span<std::uint32_t> sums) {
    const std::size_t block = inputs[0].size() / sums.size();
    for (std::size_t i = 0; i < sums.size(); ++i) {
      const Words words = inputs[0].subspan(i * block, block);
      sums[i] = std::accumulate(words.begin(), words.end(), 0U);
    }
  };
  return {load_shader("stream"), {{"loads", loads}}, reference};
}

}  // namespace

void multiply(Bytes matrix, Words vector, std::uint32_t shift, std::span<std::uint32_t> product) {
  const Bytes x = std::as_bytes(vector);
  for (std::byte& y : std::as_writable_bytes(product)) {
    std::int32_t sum = 0;
    for (std::size_t i = 0; i < x.size(); ++i) {
      sum += static_cast<std::int8_t>(matrix[i]) * static_cast<std::int8_t>(x[i]);
    }
    y = static_cast<std::byte>(std::clamp(sum >> shift, -127, 127));
    matrix = matrix.subspan(x.size());
  }
}

KernelSpec matvec_kernel(std::uint32_t columns, std::uint32_t shift, std::uint32_t max_group_size) {
  const auto reference = [=](std::span<const Words> inputs, std::span<std::uint32_t> output) {
    multiply(std::as_bytes(inputs[1]), inputs[0], shift, output);
  };
  return {load_shader("matvec_int8"),
          {{"columns", columns},
           {"shift", shift},
           {"group_size", std::min(columns / 16, max_group_size)}},
          reference};
}

Workload matvec_chain(ChainShape shape, Words weights, std::uint32_t max_group_size) {
  // Random weights scale a vector by about 74 * sqrt(columns). Taking out slightly less keeps its
  // values spread over the whole range, all along the chain.
  const std::uint32_t shift = 6 + std::countr_zero(shape.size) / 2;
  Workload workload{.name = fmt::format("{0} mat-vecs of {1}x{1}", shape.matrices, shape.size),
                    .kernels = {matvec_kernel(shape.size, shift, max_group_size)}};
  const std::size_t matrix_words = shape.matrix_bytes() / kWordSize;
  BufferId x = workload.add_random_input(shape.size);
  for (std::uint32_t i = 0; i < shape.matrices; ++i) {
    const BufferId y = workload.add_buffer(shape.size);
    const BufferId w = workload.add_input(weights.subspan(i * matrix_words, matrix_words));
    workload.steps.push_back({.groups = shape.size / kRowsPerGroup, .bind = {x, y, w}, .level = i});
    x = y;
  }
  workload.outputs.push_back(x);
  return workload;
}

Workload read_passes(Words memory) {
  constexpr std::uint32_t kPasses = 8;
  constexpr std::uint32_t kLoads = 8;
  constexpr std::uint64_t kBytesPerGroup = std::uint64_t{256} * 16 * kLoads;
  const auto groups = static_cast<std::uint32_t>(memory.size_bytes() / kBytesPerGroup);

  Workload workload{
      .name = fmt::format("reading {} MiB {} times", grouped(memory.size_bytes() >> 20), kPasses),
      .kernels = {stream_kernel(kLoads)}};
  const BufferId source = workload.add_input(memory);
  const BufferId sums = workload.add_buffer(groups * kWordSize);
  workload.outputs.push_back(sums);
  for (std::uint32_t pass = 0; pass < kPasses; ++pass) {
    workload.steps.push_back({.groups = groups, .bind = {source, sums}, .level = pass});
  }
  return workload;
}

}  // namespace halyard::bench
