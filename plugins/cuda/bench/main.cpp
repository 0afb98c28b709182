// Times Halyard's CUDA backend beside the driver API used by hand, and checks the results.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <span>

#include "cuda_runner.hpp"
#include "matvec_int8.hpp"
#include "must.hpp"
#include "report.hpp"
#include "runners/halyard_runner.hpp"
#include "step.hpp"
#include "stream.hpp"
#include "workloads/matvec_chain.hpp"
#include "workloads/step_chain.hpp"

namespace halyard::bench {

/// The workloads' shaders, which are packed with their PTX when this program is built.
Shader load_shader(std::string_view name) {
  const Bytes bundle = name == "step" ? step() : name == "stream" ? stream() : matvec_int8();
  return {.bundle = must(Bundle::from_memory(bundle))};
}

namespace {

struct Sizes {
  Sampling sampling;
  std::uint32_t steps;
  ChainShape many;
  ChainShape large;
  bool has_targets;
};

constexpr Sizes kFull{{9, 4, 11, Waiting::poll}, 1000, {4096, 100}, {16384, 4}, true};
constexpr Sizes kSmoke{{1, 1, 2, Waiting::poll}, 16, {64, 3}, {256, 2}, false};

class Comparer {
 public:
  Comparer(const Device& device, const Sizes& sizes)
      : sizes_(sizes), halyard_(open_halyard_runner(device)), by_hand_(open_cuda_runner()) {}

  void chains() {
    const std::string name = grouped(sizes_.steps) + " dependent dispatches";
    compare(chained(name, 1), at_most(1.1));
    compare(chained("eight chains", 8), at_most(1.1));

    Workload once = chained(name + ", launched one by one", 1);
    once.reuse = Reuse::bindings;
    compare(once);

    Workload rebound{.name = name + ", never-seen slots", .kernels = step_kernels()};
    const ChainEnds ends = add_chain(rebound, {.length = sizes_.steps});
    rebound.slot_sets = {{ends.input, ends.output}};
    while (rebound.slot_sets.size() < sizes_.sampling.submissions()) {
      rebound.slot_sets.push_back(
          {rebound.add_random_input(kStepBytes), rebound.add_buffer(kStepBytes)});
    }
    compare(rebound);
  }

  void matvecs() {
    const std::vector<std::uint32_t> weights =
        random_words(std::max(sizes_.many.bytes(), sizes_.large.bytes()) / 4, 1);
    const Workload reads = read_passes(Words(weights).first(sizes_.large.bytes() / 4));
    const double fastest = std::ranges::min(compare(reads), {}, &Timing::wall).wall;
    const double bandwidth = rate(reads.steps.size() * sizes_.large.bytes(), fastest);
    report_.add("", {{"read bandwidth", bandwidth, " GB/s"}});

    for (const ChainShape shape : {sizes_.many, sizes_.large}) {
      const Workload chain = matvec_chain(shape, weights, shape.size / 32);
      const double read = rate(shape.bytes(), compare(chain)[0].wall);
      report_.add("",
                  {{"weights read", read, " GB/s"},
                   {"share of read bandwidth", 100 * read / bandwidth, "%", aim(at_least(70))}});
    }
  }

  const Report& report() const { return report_; }

 private:
  static double rate(std::uint64_t bytes, double microseconds) {
    return static_cast<double>(bytes) / microseconds / 1e3;
  }

  std::optional<Target> aim(std::optional<Target> target) const {
    return sizes_.has_targets ? target : std::nullopt;
  }

  Workload chained(const std::string& name, std::uint32_t count) const {
    Workload workload{.name = name, .kernels = step_kernels()};
    for (std::uint32_t i = 0; i < count; ++i) add_chain(workload, {.length = sizes_.steps / count});
    return workload;
  }

  /// Halyard's median, and then the peer's.
  std::vector<Timing> compare(const Workload& workload, std::optional<Target> target = {}) {
    const std::vector<Timing> times =
        measure(workload, std::array{halyard_.get(), by_hand_.get()}, sizes_.sampling);
    report_.add(workload.name,
                {{"host, Halyard", times[0].host, " us"},
                 {"host, by hand", times[1].host, " us"},
                 {"wall, Halyard", times[0].wall, " us"},
                 {"wall, by hand", times[1].wall, " us"},
                 {"wall, Halyard / by hand", times[0].wall / times[1].wall, "x", aim(target)}});
    return times;
  }

  Sizes sizes_;
  std::unique_ptr<Runner> halyard_;
  std::unique_ptr<Runner> by_hand_;
  Report report_;
};

int run(std::span<char*> arguments) {
  const bool smoke = arguments.size() == 1 && std::string_view(arguments[0]) == "--smoke";
  if (!smoke && !arguments.empty()) {
    fmt::print(stderr, "usage: halyard-cuda-bench [--smoke]\n");
    return 2;
  }
  const Device device = must(open_device({.name = "cuda:0"}));
  fmt::print("{}; {}\n", device.info().name, device.info().driver);
  if (smoke) fmt::print("Sizes are reduced: this only checks the results.\n");
  Comparer comparer(device, smoke ? kSmoke : kFull);
  comparer.chains();
  comparer.matvecs();
  fmt::print("{}\nAll results equal the CPU's.\n", comparer.report().to_markdown());
  return 0;
}

}  // namespace
}  // namespace halyard::bench

int main(int argc, char** argv) {
  try {
    return halyard::bench::run({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::fprintf(stderr, "halyard-cuda-bench: %s\n", error.what());
    return 1;
  }
}
