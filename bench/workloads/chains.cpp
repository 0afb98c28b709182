// Independent chains written one after another, which only a scheduler can run side by side.
#include <optional>
#include <utility>

#include "workloads/families.hpp"
#include "workloads/step_chain.hpp"

namespace halyard::bench {
namespace {

constexpr std::uint32_t kChains = 8;

/// Chain c starts at kernel `c * chain_stride`, and moves on by `kernel_stride` at each step.
struct Pattern {
  std::uint32_t chain_stride = 0;
  std::uint32_t kernel_stride = 0;
};

void run(Bench& bench, Workload workload, Pattern pattern, std::optional<Target> target = {}) {
  for (std::uint32_t chain = 0; chain < kChains; ++chain) {
    add_chain(workload, {.length = step_count(bench) / kChains,
                         .first_kernel = chain * pattern.chain_stride,
                         .kernel_stride = pattern.kernel_stride});
  }
  const auto [halyard, raw, wgpu] = bench.compare(workload);
  bench.report().add(workload.name,
                     {{"wall, wgpu / Halyard", wgpu.wall / halyard.wall, "x", target},
                      {"wall, Halyard / raw", halyard.wall / raw.wall, "x"}});
}

}  // namespace

void run_chains(Bench& bench) {
  run(bench, {.name = "eight chains", .kernels = step_kernels()},
      {.chain_stride = 0, .kernel_stride = 1}, at_least(6));
  run(bench, {.name = "eight chains of unequal cost", .kernels = unequal_step_kernels()},
      {.chain_stride = 1, .kernel_stride = 0});
  // The worst case for levels: the chains cost the same, but each level waits for one slow step.
  run(bench, {.name = "eight chains, slow steps staggered", .kernels = unequal_step_kernels()},
      {.chain_stride = 1, .kernel_stride = 1});
}

}  // namespace halyard::bench
