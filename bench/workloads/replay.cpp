// One chain of dependent dispatches, recorded once where the API allows it.
#include <optional>
#include <string>

#include "workloads/families.hpp"
#include "workloads/step_chain.hpp"

namespace halyard::bench {
namespace {

/// The chain's input and output are slots, unless there are no sets of them.
Workload chain(std::uint32_t length, const char* variation, std::size_t slot_sets, Reuse reuse) {
  Workload workload{.name = grouped(length) + " dependent dispatches, " + variation,
                    .kernels = step_kernels(),
                    .reuse = reuse};
  const ChainEnds ends = add_chain(workload, {.length = length});
  if (slot_sets != 0) workload.slot_sets = {{ends.input, ends.output}};
  while (workload.slot_sets.size() < slot_sets) {
    workload.slot_sets.push_back(
        {workload.add_random_input(kStepBytes), workload.add_buffer(kStepBytes)});
  }
  return workload;
}

void run(Bench& bench, const Workload& workload, std::optional<Target> host,
         std::optional<Target> wall) {
  const auto [halyard, raw, wgpu] = bench.compare(workload);
  bench.report().add(workload.name, {{"host, wgpu / Halyard", wgpu.host / halyard.host, "x", host},
                                     {"wall, Halyard / raw", halyard.wall / raw.wall, "x", wall}});
}

}  // namespace

void run_replay(Bench& bench) {
  const std::uint32_t length = step_count(bench);
  run(bench, chain(length, "replayed", 0, Reuse::everything), at_least(50), at_most(1.05));
  run(bench, chain(length, "three slot sets", 3, Reuse::everything), at_least(30), {});
  const std::size_t one_each = bench.sampling().submissions();
  run(bench, chain(length, "never-seen slots", one_each, Reuse::fixed_bindings), at_least(10), {});
}

}  // namespace halyard::bench
