// Chains of int8 matrix-vector products, as in decoding a language model. They are bound by memory,
// so they are set against the fastest that the device can read it.
#include "workloads/matvec.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <numeric>
#include <optional>

#include "workloads/families.hpp"

namespace halyard::bench {
namespace {

constexpr std::uint64_t kWordSize = sizeof(std::uint32_t);

struct Shape {
  std::uint32_t size = 0;  ///< Rows, and columns. A power of four.
  std::uint32_t matrices = 0;

  std::uint64_t matrix_bytes() const { return std::uint64_t{size} * size; }
  std::uint64_t bytes() const { return matrix_bytes() * matrices; }
};

double gigabytes_per_second(std::uint64_t bytes, const Timing& timing) {
  return static_cast<double>(bytes) / timing.wall / 1e3;
}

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

/// In GB/s, on whichever runner reads fastest.
double measure_read_bandwidth(Bench& bench, Words memory) {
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
  const auto [halyard, raw, wgpu] = bench.compare(workload);
  const Timing fastest = std::ranges::min({halyard, raw, wgpu}, {}, &Timing::wall);
  const double bandwidth = gigabytes_per_second(kPasses * memory.size_bytes(), fastest);
  bench.report().add(workload.name, {{"read bandwidth", bandwidth, " GB/s"}});
  return bandwidth;
}

Workload matvec_chain(Shape shape, Words weights, std::uint32_t max_group_size) {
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

struct Targets {
  std::optional<Target> against_raw{};
  std::optional<Target> against_wgpu{};
  std::optional<Target> of_bandwidth{};
};

void run(Bench& bench, Shape shape, Words weights, double bandwidth, const Targets& targets) {
  const Workload workload = matvec_chain(shape, weights, largest_group(bench));
  const auto [halyard, raw, wgpu] = bench.compare(workload);
  const double rate = gigabytes_per_second(shape.bytes(), halyard);
  bench.report().add(
      workload.name,
      {{"wall, Halyard / raw", halyard.wall / raw.wall, "x", targets.against_raw},
       {"wall, wgpu / Halyard", wgpu.wall / halyard.wall, "x", targets.against_wgpu},
       {"weights read", rate, " GB/s"},
       {"share of read bandwidth", 100 * rate / bandwidth, "%", targets.of_bandwidth}});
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

std::uint32_t largest_group(const Bench& bench) {
  // Large groups are slow on a CPU.
  return bench.pick<std::uint32_t>(
      {.smoke = 32, .small = 32, .full = bench.info().limits.max_group_invocations});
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

void run_matvec(Bench& bench) {
  const auto many =
      bench.pick<Shape>({.smoke = {256, 8}, .small = {1024, 16}, .full = {4096, 100}});
  const auto large =
      bench.pick<Shape>({.smoke = {1024, 2}, .small = {4096, 2}, .full = {16384, 4}});
  const std::vector<std::uint32_t> weights =
      random_words(std::max(many.bytes(), large.bytes()) / kWordSize, 1);

  const double bandwidth =
      measure_read_bandwidth(bench, Words(weights).first(large.bytes() / kWordSize));
  run(bench, many, weights, bandwidth,
      {.against_raw = at_most(1.05), .against_wgpu = at_least(1.5), .of_bandwidth = at_least(65)});
  run(bench, large, weights, bandwidth, {.of_bandwidth = at_least(85)});
}

}  // namespace halyard::bench
