// The CPU backend, beside the ways in which a program would run the same functions without it.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "halyard/cpu_kernel.hpp"
#include "matvec_int8.hpp"
#include "must.hpp"
#include "runners/halyard_runner.hpp"
#include "runners/host_runners.hpp"
#include "workloads/families.hpp"
#include "workloads/matvec_chain.hpp"
#include "workloads/step_chain.hpp"

#ifdef __x86_64__
#define FOR_EACH_VECTOR_WIDTH __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define FOR_EACH_VECTOR_WIDTH
#endif

namespace halyard::bench {
namespace {

using Library = HostRunner::Library;

/// step.comp with one round.
FOR_EACH_VECTOR_WIDTH void step(const HalyardCpuDispatch* dispatch, std::uint64_t first,
                                std::uint64_t end, void* /*scratch*/) {
  constexpr std::uint64_t kWidth = kStepBytes / sizeof(std::uint32_t);
  const auto source = cpu::binding<const std::uint32_t>(dispatch, 0);
  const auto result = cpu::binding<std::uint32_t>(dispatch, 1);
  const auto salt = cpu::constant<std::uint32_t>(dispatch, 0);
  for (std::uint64_t i = first * kWidth; i < end * kWidth; ++i) {
    result[i] = ((source[i] ^ source[i] >> 15) * 0x2c1b3c6dU) + salt;
  }
}

/// stream.comp. One core reads fastest from several streams at once.
template <std::size_t Streams>
[[gnu::always_inline]] inline void stream(const HalyardCpuDispatch* dispatch, std::uint64_t first,
                                          std::uint64_t end) {
  const auto source = cpu::binding<const std::uint32_t>(dispatch, 0);
  const auto sums = cpu::binding<std::uint32_t>(dispatch, 1);
  const std::uint64_t block = source.size() / sums.size();
  const std::uint64_t apart = (end - first + Streams - 1) / Streams;
  for (std::uint64_t group = first; group < first + apart; ++group) {
    const auto group_of = [&](std::size_t s) { return std::min(group + (s * apart), end - 1); };
    std::array<std::uint32_t, Streams> totals{};
    for (std::uint64_t i = 0; i < block; ++i) {
      for (std::size_t s = 0; s < Streams; ++s) totals[s] += source[(group_of(s) * block) + i];
    }
    for (std::size_t s = 0; s < Streams; ++s) sums[group_of(s)] = totals[s];
  }
}

FOR_EACH_VECTOR_WIDTH void one_stream(const HalyardCpuDispatch* dispatch, std::uint64_t first,
                                      std::uint64_t end, void* /*scratch*/) {
  stream<1>(dispatch, first, end);
}

FOR_EACH_VECTOR_WIDTH void four_streams(const HalyardCpuDispatch* dispatch, std::uint64_t first,
                                        std::uint64_t end, void* /*scratch*/) {
  stream<4>(dispatch, first, end);
}

/// Each chain goes to and fro between two buffers, which stay in a core's cache.
Workload step_chains(const Bench& bench, std::uint32_t chains, std::uint32_t groups) {
  const std::uint32_t length = step_count(bench) / chains;
  Workload workload{.name = fmt::format("CPU: {} x {} steps of {} group{}", chains, grouped(length),
                                        groups, groups == 1 ? "" : "s"),
                    .kernels = step_kernels()};
  for (KernelSpec& kernel : workload.kernels) kernel.native = step;
  const std::uint64_t size = groups * kStepBytes;
  for (std::uint32_t chain = 0; chain < chains; ++chain) {
    BufferId last = workload.add_random_input(size);
    const std::array pair{workload.add_buffer(size), workload.add_buffer(size)};
    for (std::uint32_t i = 0; i < length; ++i) {
      workload.steps.push_back({i % kStepKernels, groups, {last, pair[i % 2]}, i});
      last = pair[i % 2];
    }
    workload.outputs.push_back(last);
  }
  return workload;
}

std::unique_ptr<Runner> open_with(std::uint32_t threads) {
  return open_halyard_runner(must(open_device(
      {.name = "cpu", .backends = {.options = {{"cpu.threads", std::to_string(threads)}}}})));
}

std::unique_ptr<Runner> open_lavapipe() {
  for (const DeviceInfo& info : must(list_devices()).devices) {
    if (info.backend != "vulkan" || !info.name.starts_with("llvmpipe")) continue;
    return open_halyard_runner(must(open_device({.name = fmt::format("vulkan:{}", info.index)})));
  }
  fmt::print("There is no lavapipe device to set the CPU backend against.\n");
  return nullptr;
}

class Session {
 public:
  explicit Session(Bench& bench)
      : bench_(bench),
        threads_(
            static_cast<std::uint32_t>(must(must(open_device({.name = "cpu"})).workers()).size())),
        halyard_(open_with(threads_)),
        peers_(open_host_runners(threads_)),
        lavapipe_(open_lavapipe()) {}

  void run_steps(const Workload& workload) {
    std::vector<Runner*> runners{halyard_.get()};
    for (const HostRunner& peer : peers_) runners.push_back(peer.runner.get());
    const std::vector<Timing> times = measure(workload, runners, many_samples());
    const double own = times[0].wall;
    const auto best = [&](auto wanted) {
      double least = INFINITY;
      for (std::size_t i = 0; i < peers_.size(); ++i) {
        if (wanted(peers_[i])) least = std::min(least, times[i + 1].wall);
      }
      return least;
    };
    const double serial = best([](auto& peer) { return peer.library == Library::none; });
    const double libraries = best([](auto& peer) { return peer.library != Library::none; });
    const double by_step = best([](auto& peer) { return peer.by_step; });

    std::vector<Figure> figures;
    figures.reserve(runners.size());
    for (std::size_t i = 0; i < runners.size(); ++i) {
      figures.push_back({runners[i]->name(), times[i].wall, " us"});
    }
    figures.push_back(
        {"Halyard / best of those", own / std::min(serial, libraries), "x", at_most(1.1)});
    const bool has_target = workload.outputs.size() > 1 && threads_ >= 16;
    figures.push_back({"best library / Halyard", libraries / own, "x",
                       has_target ? std::optional(at_least(2)) : std::nullopt});
    figures.push_back({"best library that schedules steps / Halyard", by_step / own, "x"});
    if (lavapipe_) {
      const double slow = time(workload, *lavapipe_, few_samples());
      figures.push_back({"lavapipe", slow, " us"});
      figures.push_back({"lavapipe / Halyard", slow / own, "x", at_least(10)});
    }
    bench_.report().add(workload.name, figures);
  }

  /// The bandwidth is that of the fastest of Halyard, oneTBB and OpenMP, with one stream for each
  /// thread or four. All take turns with the chain, as a shared host's bandwidth drifts.
  void run_matvec(const Workload& workload, Words weights) {
    std::vector<std::unique_ptr<Job>> jobs;
    jobs.push_back(load_checked(workload, *halyard_, interpret(workload, 0), Waiting::block));
    std::array readings{read_passes(weights), read_passes(weights)};
    readings[0].kernels[0].native = one_stream;
    readings[1].kernels[0].native = four_streams;
    for (Workload& reading : readings) {
      reading.steps.resize(1);
      const Outputs sums = interpret(reading, 0);
      jobs.push_back(load_checked(reading, *halyard_, sums, Waiting::block));
      for (const HostRunner& peer : peers_) {
        if (peer.by_step) jobs.push_back(load_checked(reading, *peer.runner, sums, Waiting::block));
      }
    }
    const std::vector<Timing> times =
        take_turns(jobs, sampling({.blocks = 21, .lead_in = 1, .samples = 1}));
    const auto rate_of = [&](const Timing& timing) {
      return static_cast<double>(weights.size_bytes()) / timing.wall / 1e3;
    };
    const double bandwidth =
        rate_of(std::ranges::min(std::span(times).subspan(1), {}, &Timing::wall));
    const double rate = rate_of(times[0]);
    bench_.report().add(workload.name,
                        {{"read bandwidth", bandwidth, " GB/s"},
                         {"weights read", rate, " GB/s"},
                         {"share of read bandwidth", 100 * rate / bandwidth, "%", at_least(80)}});
  }

  void run_scaling(const Workload& workload, const Sampling& sampling) {
    std::string name = workload.name + ", scaling";
    double alone = 0;
    for (std::uint32_t threads = 1;; threads = std::min(2 * threads, threads_)) {
      const double wall = time(workload, *open_with(threads), sampling);
      if (threads == 1) alone = wall;
      const std::string figure =
          fmt::format("{} of {} workers, {:.2f}x as fast as one", threads, threads_, alone / wall);
      bench_.report().add(std::exchange(name, {}), {{figure, wall, " us"}});
      if (threads == threads_) return;
    }
  }

  Sampling many_samples() const { return sampling({.blocks = 15, .lead_in = 10, .samples = 7}); }
  Sampling few_samples() const { return sampling({.blocks = 1, .lead_in = 2, .samples = 7}); }

 private:
  Sampling sampling(Sampling full) const {
    full.waits_for_quiet = true;
    return bench_.pick<Sampling>(
        {.smoke = {.blocks = 1, .samples = 1}, .small = full, .full = full});
  }

  static double time(const Workload& workload, Runner& runner, const Sampling& sampling) {
    return measure(workload, std::array{&runner}, sampling)[0].wall;
  }

  Bench& bench_;
  std::uint32_t threads_;
  std::unique_ptr<Runner> halyard_;
  std::vector<HostRunner> peers_;
  std::unique_ptr<Runner> lavapipe_;
};

}  // namespace

void run_cpu(Bench& bench) {
  Session session(bench);
  std::vector<Workload> chains;
  for (const std::uint32_t count : {1, 8}) {
    for (const std::uint32_t groups : {1, 64}) {
      session.run_steps(chains.emplace_back(step_chains(bench, count, groups)));
    }
  }

  // Far more than any cache holds.
  const auto shape =
      bench.pick<ChainShape>({.smoke = {256, 4}, .small = {4096, 32}, .full = {4096, 32}});
  const std::vector<std::uint32_t> weights = random_words(shape.bytes() / sizeof(std::uint32_t), 1);
  Workload matvec = matvec_chain(shape, weights, 1);
  matvec.name.insert(0, "CPU: ");
  matvec.kernels[0].native = matvec_int8;
  session.run_matvec(matvec, weights);

  for (const Workload& workload : chains) session.run_scaling(workload, session.many_samples());
  session.run_scaling(matvec, session.few_samples());
}

}  // namespace halyard::bench
