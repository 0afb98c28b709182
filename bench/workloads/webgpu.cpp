// One WebGPU program, which is this one, loaded with wgpu-native and with Halyard's library in
// turn.
#include <fmt/format.h>

#include <array>
#include <fstream>
#include <vector>

#include "process.hpp"
#include "workloads/families.hpp"

namespace halyard::bench {
namespace {

struct ClientRow {
  std::string name;
  double target = 1;
  std::array<std::vector<Timing>, 2> rounds{};  ///< On wgpu-native, and on Halyard.
};

void run_client(const Bench& bench, bool on_halyard, std::vector<ClientRow>& rows) {
  const TemporaryFolder folder;
  const std::filesystem::path results = folder.path() / "results";
  Strings command{own_program(),
                  "--client-results",
                  results,
                  "--device",
                  fmt::format("{}:{}", bench.info().backend, bench.info().index),
                  bench.sampling().waiting == Waiting::block ? "--block" : "--poll"};
  if (bench.pick<bool>({.smoke = true, .small = false, .full = false}))
    command.emplace_back("--smoke");
  Strings environment = own_environment();
  environment.insert(environment.begin(), "HALYARD_CACHE=0");
  if (on_halyard) swap_webgpu_library(environment);
  run_process(std::move(command), std::move(environment));

  std::ifstream file(results);
  ClientRow row;
  Timing times;
  for (std::size_t index = 0;
       std::getline(file >> times.host >> times.wall >> row.target >> std::ws, row.name); ++index) {
    if (index == rows.size()) rows.push_back(row);
    rows[index].rounds.at(on_halyard ? 1 : 0).push_back(times);
  }
}

}  // namespace

void run_webgpu(Bench& bench) {
  std::vector<ClientRow> rows;
  for (int round = bench.pick<int>({.smoke = 1, .small = 1, .full = 3}); round > 0; --round) {
    for (const bool on_halyard : {false, true}) run_client(bench, on_halyard, rows);
  }
  for (const ClientRow& row : rows) {
    const Timing wgpu = median(row.rounds[0]);
    const Timing halyard = median(row.rounds[1]);
    std::vector<Figure> figures;
    if (wgpu.host != wgpu.wall)
      figures = {{"host, wgpu", wgpu.host, " us"}, {"host, Halyard", halyard.host, " us"}};
    figures.insert(figures.end(),
                   {{"wall, wgpu", wgpu.wall, " us"},
                    {"wall, Halyard", halyard.wall, " us"},
                    {"wall, wgpu / Halyard", wgpu.wall / halyard.wall, "x", at_least(row.target)}});
    bench.report().add("webgpu.h: " + row.name, figures);
  }
}

}  // namespace halyard::bench
