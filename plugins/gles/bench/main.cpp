// Times Halyard's OpenGL ES backend beside the same calls written by hand, and checks the results.
#include <fmt/format.h>

#include <array>
#include <cstdio>

#include "gles_runner.hpp"
#include "must.hpp"
#include "report.hpp"
#include "runners/halyard_runner.hpp"
#include "step.hpp"
#include "workloads/step_chain.hpp"

namespace halyard::bench {

Shader load_shader(std::string_view /*name*/) { return {must(Bundle::from_memory(step()))}; }

namespace {

void compare_chains(bool smoke) {
  const Device device = must(open_device({.name = "gles"}));
  fmt::print("{}; {}\n", device.info().name, device.info().driver);
  // llvmpipe needs the cores that polling would take.
  const bool is_gpu = device.info().kind != DeviceKind::cpu;
  const Sampling sampling =
      smoke ? Sampling{1, 1, 2} : Sampling{9, 4, 11, is_gpu ? Waiting::poll : Waiting::block};
  const std::uint32_t length = smoke ? 16 : 1000;
  const auto ours = open_halyard_runner(device);
  const auto by_hand = open_gles_runner(device.info().name);

  Report report;
  for (const Reuse reuse : {Reuse::everything, Reuse::bindings}) {
    const bool is_replayed = reuse == Reuse::everything;
    Workload chain{.name = fmt::format("{} dependent dispatches, {}", grouped(length),
                                       is_replayed ? "replayed" : "planned each time"),
                   .kernels = step_kernels(),
                   .reuse = reuse};
    add_chain(chain, {.length = length});
    const auto times = measure(chain, std::array{ours.get(), by_hand.get()}, sampling);
    std::optional<Target> target;
    if (is_replayed && is_gpu && !smoke) target = at_most(1.1);
    report.add(chain.name,
               {{"host, Halyard", times[0].host, " us"},
                {"host, by hand", times[1].host, " us"},
                {"wall, Halyard", times[0].wall, " us"},
                {"wall, by hand", times[1].wall, " us"},
                {"wall, Halyard / by hand", times[0].wall / times[1].wall, "x", target}});
  }
  fmt::print("{}\nAll results equal the CPU's.\n", report.to_markdown());
}

}  // namespace
}  // namespace halyard::bench

int main(int argc, char** argv) try {
  const bool smoke = argc == 2 && std::string_view(argv[1]) == "--smoke";
  if (argc > 1 && !smoke) {
    std::fputs("usage: halyard-gles-bench [--smoke]\n", stderr);
    return 2;
  }
  halyard::bench::compare_chains(smoke);
} catch (const std::exception& error) {
  std::fprintf(stderr, "halyard-gles-bench: %s\n", error.what());
  return 1;
}
