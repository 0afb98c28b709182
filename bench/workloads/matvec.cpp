// Chains of int8 matrix-vector products, as in decoding a language model. They are bound by memory,
// so they are set against the fastest that the device can read it.
#include "workloads/matvec.hpp"

#include <algorithm>
#include <optional>

#include "workloads/families.hpp"

namespace halyard::bench {
namespace {

double gigabytes_per_second(std::uint64_t bytes, const Timing& timing) {
  return static_cast<double>(bytes) / timing.wall / 1e3;
}

/// In GB/s, on whichever runner reads fastest.
double measure_read_bandwidth(Bench& bench, Words memory) {
  const Workload workload = read_passes(memory);
  const auto [halyard, raw, wgpu] = bench.compare(workload);
  const Timing fastest = std::ranges::min({halyard, raw, wgpu}, {}, &Timing::wall);
  const double bandwidth =
      gigabytes_per_second(workload.steps.size() * memory.size_bytes(), fastest);
  bench.report().add(workload.name, {{"read bandwidth", bandwidth, " GB/s"}});
  return bandwidth;
}

struct Targets {
  std::optional<Target> against_raw{};
  std::optional<Target> against_wgpu{};
  std::optional<Target> of_bandwidth{};
};

void run(Bench& bench, ChainShape shape, Words weights, double bandwidth, const Targets& targets) {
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

std::uint32_t largest_group(const Bench& bench) {
  // Large groups are slow on a CPU.
  return bench.pick<std::uint32_t>(
      {.smoke = 32, .small = 32, .full = bench.info().limits.max_group_invocations});
}

MatvecInputs matvec_inputs(const Bench& bench) {
  const auto many =
      bench.pick<ChainShape>({.smoke = {256, 8}, .small = {1024, 16}, .full = {4096, 100}});
  const auto large =
      bench.pick<ChainShape>({.smoke = {1024, 2}, .small = {4096, 2}, .full = {16384, 4}});
  return {many, large,
          random_words(std::max(many.bytes(), large.bytes()) / sizeof(std::uint32_t), 1)};
}

void run_matvec(Bench& bench) {
  const auto [many, large, weights] = matvec_inputs(bench);
  const double bandwidth =
      measure_read_bandwidth(bench, Words(weights).first(large.bytes() / sizeof(std::uint32_t)));
  run(bench, many, weights, bandwidth,
      {.against_raw = at_most(1.05), .against_wgpu = at_least(1.5), .of_bandwidth = at_least(65)});
  run(bench, large, weights, bandwidth, {.of_bandwidth = at_least(85)});
}

}  // namespace halyard::bench
