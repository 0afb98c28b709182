// From the start of a process to its first checked result, with empty caches and with full ones.
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "driver_caches.hpp"
#include "process.hpp"
#include "startup/protocol.hpp"
#include "workloads/families.hpp"
#include "workloads/startup_kernels.hpp"

namespace halyard::bench {
namespace {

namespace fs = std::filesystem;

struct Contender {
  std::string_view name{};
  std::string_view program{};  ///< Beside this one.
  std::vector<std::string> arguments{};
  bool swaps_webgpu = false;
  std::array<std::vector<StartupTiming>, 2> samples{};  ///< Cold, then warm.
};

StartupTiming time_start(const Contender& contender, const fs::path& assets, const fs::path& home) {
  Strings command{own_program().replace_filename(contender.program), assets, home};
  command.insert(command.end(), contender.arguments.begin(), contender.arguments.end());
  Strings environment = environment_with_caches_in(home);
  if (contender.swaps_webgpu) swap_webgpu_library(environment);
  const double spawned = startup::now();
  run_process(std::move(command), std::move(environment));
  const double gone = startup::now();

  const auto times = startup::read_file<startup::Times>(home / startup::kTimesFile).at(0);
  return {.loading = times.entered - spawned,
          .opening = times.opening,
          .building = times.building,
          .running = times.running,
          .first_result = times.checked - spawned,
          .closing = gone - times.checked};
}

StartupTiming medians(std::span<const StartupTiming> samples) {
  using T = StartupTiming;
  T result;
  for (double T::* part :
       {&T::loading, &T::opening, &T::building, &T::running, &T::first_result, &T::closing}) {
    std::vector<double> values(samples.size());
    std::ranges::transform(samples, values.begin(), part);
    result.*part = median(std::move(values));
  }
  return result;
}

std::array<Contender, 5> contenders_for(const Bench& bench) {
  const auto text = [](auto value) { return std::to_string(static_cast<std::uint32_t>(value)); };
  const auto [vendor, device, ordinal] = bench.identity();
  const Strings identity{text(vendor), text(device), text(ordinal)};
  const auto halyard = [&](std::string_view name, Build build) {
    return Contender{name,
                     "halyard-startup-halyard",
                     {bench.desc().name, text(bench.desc().robust), text(build)}};
  };
  return {halyard("Halyard", Build::deferred), halyard("Halyard, serial", Build::now),
          Contender{"raw Vulkan",
                    "halyard-startup-vulkan",
                    {text(vendor), text(device), text(ordinal), text(bench.info().robustness)}},
          Contender{"wgpu", "halyard-startup-wgpu", identity},
          Contender{"wgpu's program on Halyard", "halyard-startup-wgpu", identity, true}};
}

}  // namespace

void run_startup(Bench& bench) {
  const auto kernels = bench.pick<std::size_t>({.smoke = 5, .small = 50, .full = 50});
  const TemporaryFolder assets;
  write_startup_assets(assets.path(), kernels);

  // A start takes from milliseconds to seconds, depending on the driver, so time bounds the rounds.
  constexpr double kBudgetMicroseconds = 30e6;
  const auto fewest = bench.pick<std::size_t>({.smoke = 1, .small = 1, .full = 3});
  const auto most = bench.pick<std::size_t>({.smoke = 1, .small = 3, .full = 11});
  std::array contenders = contenders_for(bench);
  const Stopwatch stopwatch;
  std::size_t rounds = 0;
  for (; rounds < (stopwatch.microseconds() < kBudgetMicroseconds ? most : fewest); ++rounds) {
    for (std::size_t turn = 0; turn < contenders.size(); ++turn) {
      Contender& contender = contenders[(rounds + turn) % contenders.size()];
      const TemporaryFolder home;
      for (auto& samples : contender.samples) {
        samples.push_back(time_start(contender, assets.path(), home.path()));
      }
    }
  }

  for (const bool warm : {false, true}) {
    const std::string name = fmt::format("{} kernels, {}", kernels, warm ? "warm" : "cold");
    std::array<double, 5> totals{};
    for (std::size_t i = 0; i < contenders.size(); ++i) {
      const StartupTiming times = medians(contenders[i].samples[warm ? 1 : 0]);
      bench.report().add(fmt::format("{}: {}", name, contenders[i].name), times);
      totals[i] = times.first_result;
    }
    const auto [halyard, serial, raw, wgpu, swapped] = totals;
    bench.report().add(fmt::format("starting {} (median of {})", name, rounds),
                       {{"Halyard / raw", halyard / raw, "x", at_most(1.1)},
                        {"wgpu / Halyard", wgpu / halyard, "x", at_least(1)},
                        {"serial Halyard / raw", serial / raw, "x"},
                        {"wgpu / serial Halyard", wgpu / serial, "x"},
                        {"wgpu / its program on Halyard", wgpu / swapped, "x", at_least(1)}});
  }
}

}  // namespace halyard::bench
