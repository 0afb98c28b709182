#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstdio>
#include <exception>
#include <optional>
#include <string>
#include <vector>

#include "bench.hpp"
#include "driver_caches.hpp"
#include "must.hpp"
#include "workloads/families.hpp"

namespace halyard::bench {
namespace {

struct Options {
  std::vector<std::string> families;
  DeviceDesc device;
  bool smoke = false;
  std::optional<bool> block;
  std::string client_results;
};

/// Whether every family ran. One that fails does not cost the others' figures.
bool run(const Options& options) {
  turn_off_driver_caches();
  const DeviceInfo info = must(open_device(options.device)).info();
  Scale scale = info.kind == DeviceKind::cpu ? Scale::small : Scale::full;
  if (options.smoke) scale = Scale::smoke;
  // Polling would take a core from a device that is a CPU.
  const bool block = options.block.value_or(info.kind == DeviceKind::cpu);
  Bench bench(options.device, info, scale, block ? Waiting::block : Waiting::poll);
  if (!options.client_results.empty()) {
    run_webgpu_client(bench, options.client_results);
    return true;
  }
  fmt::print("{}; {}; robustness: {}; waits {}\n", info.name, info.driver,
             to_string(info.robustness), block ? "block" : "poll");
  if (scale != Scale::full) fmt::print("Sizes are reduced; the targets are set for a GPU.\n");

  std::string failures;
  for (const Family& family : kFamilies) {
    if (!options.families.empty() && std::ranges::count(options.families, family.name) == 0) {
      continue;
    }
    const Stopwatch stopwatch;
    try {
      family.run(bench);
    } catch (const std::exception& error) {
      failures += fmt::format("{} FAILED: {}\n", family.name, error.what());
    }
    fmt::print(stderr, "{} took {:.1f} s\n", family.name, stopwatch.microseconds() / 1e6);
  }
  fmt::print("{}\n{}", bench.report().to_markdown(),
             failures.empty() ? "All results equal the CPU's.\n" : failures);
  return failures.empty();
}

int parse_and_run(int argc, char** argv) {
  std::vector<std::string> names;
  names.reserve(kFamilies.size());
  for (const Family& family : kFamilies) names.emplace_back(family.name);

  Options options;
  CLI::App app("Times Halyard, raw Vulkan and wgpu-native on one device, and checks the results.",
               "halyard-bench");
  app.add_option("workloads", options.families, "Which to run; all by default")
      ->check(CLI::IsMember(names));
  app.add_option("--device", options.device.name, "A backend, or BACKEND:INDEX")
      ->envname("HALYARD_DEVICE");
  app.add_flag("!--no-robustness", options.device.robust,
               "Leave shader access unchecked in Halyard and raw Vulkan");
  app.add_option("--record-threads", options.device.record_threads,
                 "Halyard's DeviceDesc::record_threads; the others record on one thread");
  app.add_flag("--block,!--poll", options.block,
               "How to wait; by default, poll unless the device is a CPU");
  app.add_option("--client-results", options.client_results)->group("");  // For run_webgpu.
  app.add_flag("--smoke", options.smoke, "Tiny sizes and few samples");
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  return run(options) ? 0 : 1;
}

}  // namespace
}  // namespace halyard::bench

int main(int argc, char** argv) {
  try {
    return halyard::bench::parse_and_run(argc, argv);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "halyard-bench: %s\n", error.what());
    return 1;
  }
}
