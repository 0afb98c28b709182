// What profiling costs in each mode, whether the modes agree, and how it scales with the zones.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <ostream>
#include <stdexcept>
#include <utility>

#include "halyard/profile_report.hpp"
#include "heap_watch.hpp"
#include "must.hpp"
#include "runners/halyard_runner.hpp"
#include "workloads/families.hpp"
#include "workloads/matvec.hpp"
#include "workloads/step_chain.hpp"

namespace halyard::bench {
namespace {

/// Without zones of the host, which would be taken for the unprofiled runs as well.
Profiler device_profiler(const Device& device, ProfilerDesc desc) {
  desc.host_zones = false;
  return must(device.create_profiler(desc));
}

Program profiled_program(const Device& device, const Resources& resources,
                         const Profiler& profiler) {
  Graph graph;
  resources.record(graph);
  return must(device.compile(graph, {.profiler = profiler}));
}

/// A workload in one mode, or unprofiled, and what its samples showed. All modes share the
/// buffers, so that where those lie in memory is no difference between them.
class ModeJob final : public Job {
 public:
  ModeJob(const Device& device, const Workload& workload, const Resources& resources,
          std::optional<ProfileMode> mode)
      : device_(device),
        workload_(workload),
        resources_(resources),
        mode_(mode),
        profiler_(mode ? device_profiler(device, {.mode = *mode}) : Profiler{}),
        program_(profiled_program(device, resources, profiler_)),
        durations_(workload.steps.size()) {}

  void submit(std::size_t /*slot_set*/) override { done_ = must(device_.submit(program_)); }
  bool poll() override { return must(done_.poll()); }
  void wait() override { must(done_.wait()); }
  void read(BufferId buffer, std::span<std::uint32_t> words) override {
    must(device_.read(resources_.ranges()[buffer], std::as_writable_bytes(words)));
  }

  /// Runs it once from zeros, as another mode has left the right results behind.
  void check(const Outputs& expected, Waiting waiting) {
    Graph wipe;
    for (std::size_t i = 0; i < workload_.buffers.size(); ++i) {
      if (workload_.buffers[i].contents.empty()) wipe.fill(resources_.ranges()[i], 0);
    }
    must(device_.submit(wipe));
    sample(waiting, false);
    check_outputs(*this, workload_, 0, expected, mode_ ? to_string(*mode_) : "no profiler");
  }

  void sample(Waiting waiting, bool counts) {
    const double wall = time_submission(*this, waiting).wall;
    const Stopwatch collecting;
    const Profile profile = profiler_ ? must(profiler_.collect()) : Profile{};
    if (!counts) return;
    with_collecting_.push_back(wall + collecting.microseconds());
    walls_.push_back(wall);
    if (profiler_) take(profile);
  }

  bool fell_back() const { return fell_back_; }
  // Medians. Times are microseconds.
  double wall() const { return median(walls_); }
  double with_collecting() const { return median(with_collecting_); }
  double concurrency() const { return median(concurrencies_); }
  double duration(std::size_t step) const { return median(durations_[step]); }

 private:
  void take(const Profile& profile) {
    std::size_t dispatches = 0;
    for (const Zone& zone : profile.zones) {
      if (zone.kind != ZoneKind::dispatch) continue;
      ++dispatches;
      fell_back_ |= zone.mode != mode_;
      durations_.at(zone.command).push_back(static_cast<double>(zone.duration()) / 1e3);
    }
    if (profile.zones.empty() ||
        (mode_ != ProfileMode::levels && dispatches != durations_.size())) {
      throw std::runtime_error(fmt::format("\"{}\" gave zones for {} of its {} dispatches",
                                           workload_.name, dispatches, durations_.size()));
    }
    concurrencies_.push_back(must(summarize(profile)).concurrency);
  }

  const Device& device_;
  const Workload& workload_;
  const Resources& resources_;
  std::optional<ProfileMode> mode_;
  Profiler profiler_;
  Program program_;
  Fence done_;
  bool fell_back_ = false;
  std::vector<double> walls_;
  std::vector<double> with_collecting_;
  std::vector<double> concurrencies_;
  std::vector<std::vector<double>> durations_;  ///< For each step.
};

struct ModeTargets {
  std::optional<Target> wall{};
  std::optional<Target> concurrency{};
  std::optional<Target> disagreement{};
};

void compare_modes(Bench& bench, const Workload& workload, const ModeTargets& targets) {
  const Resources resources(bench.device(), workload);
  const auto job = [&](std::optional<ProfileMode> mode) {
    return ModeJob(bench.device(), workload, resources, mode);
  };
  std::array jobs{job({}), job(ProfileMode::overlap), job(ProfileMode::levels),
                  job(ProfileMode::isolated)};
  const Sampling sampling = bench.sampling();
  const Outputs expected = interpret(workload, 0);
  for (ModeJob& each : jobs) each.check(expected, sampling.waiting);
  for (std::size_t block = 0; block < sampling.blocks; ++block) {
    for (std::size_t turn = 0; turn < jobs.size(); ++turn) {
      for (std::size_t i = 0; i < sampling.lead_in + sampling.samples; ++i) {
        jobs[(block + turn) % jobs.size()].sample(sampling.waiting, i >= sampling.lead_in);
      }
    }
  }

  const auto& [plain, overlap, levels, isolated] = jobs;
  const std::string name = workload.name + ", profiled";
  bench.report().add(name, {{"wall, unprofiled", plain.wall(), " us"},
                            {"wall, levels / unprofiled", levels.wall() / plain.wall(), "x"},
                            {"wall, isolated / unprofiled", isolated.wall() / plain.wall(), "x"}});
  if (overlap.fell_back()) {
    fmt::print("\"{}\" has no figures for overlap, which fell back to isolated.\n", name);
    return;
  }
  std::vector<double> overlapped;
  std::vector<double> alone;
  double disagreement = 0;
  for (std::size_t step = 0; step < workload.steps.size(); ++step) {
    overlapped.push_back(overlap.duration(step));
    alone.push_back(isolated.duration(step));
    disagreement = std::max(disagreement, 100 * std::abs(overlapped.back() / alone.back() - 1));
  }
  bench.report().add(
      "", {{"wall, overlap / unprofiled", overlap.wall() / plain.wall(), "x", targets.wall},
           {"the same with collecting", overlap.with_collecting() / plain.wall(), "x"},
           {"most dispatches at once", overlap.concurrency(), "", targets.concurrency},
           {"a zone, overlap", median(overlapped), " us"},
           {"a zone, isolated", median(alone), " us"},
           {"most that a dispatch's two differ", disagreement, "%", targets.disagreement}});
}

Workload eight_chains_of_steps(const Bench& bench) {
  Workload workload{.name = "eight chains", .kernels = step_kernels()};
  for (int chain = 0; chain < 8; ++chain) add_chain(workload, {.length = step_count(bench) / 8});
  return workload;
}

/// Its zone agrees with a timestamp's only if it ends with the last invocation.
Workload one_straggler(const Bench& bench) {
  const auto rounds = bench.pick<std::uint32_t>({.smoke = 1000, .small = 60'000, .full = 60'000});
  const auto reference = [=](std::span<const Words> inputs, std::span<std::uint32_t> output) {
    std::uint32_t value = inputs[0][0];
    for (std::uint32_t i = 0; i < rounds; ++i) value = (value ^ value >> 15) * 0x2c1b3c6dU + i;
    output[0] = value;
  };
  // It is the first neither of its group nor of its subgroup.
  Workload workload{
      .name = "one late invocation",
      .kernels = {{load_shader("straggler"), {{"straggler", 717}, {"rounds", rounds}}, reference}}};
  const BufferId seed = workload.add_random_input(16);
  workload.outputs.push_back(workload.add_buffer(sizeof(std::uint32_t)));
  workload.steps = {{.groups = 8, .bind = {seed, workload.outputs[0]}}};
  return workload;
}

/// Counts what is written to it, which leaves the disk out of the times.
class ByteCounter final : public std::streambuf {
 public:
  std::streamsize bytes() const { return bytes_; }

 private:
  std::streamsize xsputn(const char* /*text*/, std::streamsize count) override {
    bytes_ += count;
    return count;
  }
  int_type overflow(int_type character) override {
    ++bytes_;
    return traits_type::not_eof(character);
  }

  std::streamsize bytes_ = 0;
};

struct ZoneCosts {
  double gathering = 0;  ///< Microseconds from the first submission until all are collected.
  double writing = 0;
  double trace_bytes = 0;
  double peak_bytes = 0;
};

/// Collects only once, at the end, with room for `room` of the zones.
ZoneCosts gather_and_write(const Device& device, const Resources& resources, std::size_t steps,
                           std::uint64_t zones, std::uint64_t room) {
  const Profiler profiler = device_profiler(device, {.max_zones = room});
  const Program program = profiled_program(device, resources, profiler);
  must(must(device.submit(program)).wait());
  must(profiler.collect());

  const HeapWatch heap;
  const Stopwatch stopwatch;
  for (std::uint64_t i = 0; i < zones / steps; ++i) must(must(device.submit(program)).wait());
  const Profile profile = must(profiler.collect());
  const double gathering = stopwatch.microseconds();
  ByteCounter counter;
  std::ostream trace(&counter);
  must(write_trace(trace, profile));
  const double writing = stopwatch.microseconds() - gathering;
  if (profile.zones.size() + profile.dropped != zones || (room >= zones && profile.dropped != 0)) {
    throw std::runtime_error(fmt::format("of {} zones, {} were collected and {} dropped", zones,
                                         profile.zones.size(), profile.dropped));
  }
  return {gathering, writing, static_cast<double>(counter.bytes()),
          static_cast<double>(heap.peak_bytes())};
}

void measure_scaling(Bench& bench, const Workload& workload) {
  const Resources resources(bench.device(), workload);
  const std::size_t steps = workload.steps.size();
  const std::uint64_t few =
      steps * bench.pick<std::uint64_t>({.smoke = 2, .small = 4, .full = 100});
  const auto costs_of = [&](std::uint64_t zones, std::uint64_t room) {
    return gather_and_write(bench.device(), resources, steps, zones, room);
  };
  const auto measure_zones = [&](std::uint64_t zones) {
    std::vector<ZoneCosts> runs(bench.pick<std::size_t>({.smoke = 1, .small = 1, .full = 3}));
    for (ZoneCosts& run : runs) run = costs_of(zones, zones);
    const auto middle = [&](double ZoneCosts::* part) {
      std::vector<double> values(runs.size());
      std::ranges::transform(runs, values.begin(), part);
      return median(std::move(values));
    };
    const ZoneCosts costs{middle(&ZoneCosts::gathering), middle(&ZoneCosts::writing),
                          middle(&ZoneCosts::trace_bytes), middle(&ZoneCosts::peak_bytes)};
    bench.report().add(grouped(zones) + " zones",
                       {{"running and collecting", costs.gathering / 1e3, " ms"},
                        {"writing a trace", costs.writing / 1e3, " ms"},
                        {"its size", costs.trace_bytes / 1e6, " MB"},
                        {"peak heap", costs.peak_bytes / 1e6, " MB"}});
    return costs;
  };
  const ZoneCosts less = measure_zones(few);
  const ZoneCosts more = measure_zones(10 * few);
  const double bounded = costs_of(10 * few, few / 2).peak_bytes / costs_of(few, few / 2).peak_bytes;
  bench.report().add(
      "ten times the zones",
      {{"running and collecting", more.gathering / less.gathering, "x", at_most(13)},
       {"writing a trace", more.writing / less.writing, "x", at_most(13)},
       {"peak heap", more.peak_bytes / less.peak_bytes, "x", at_most(13)},
       {fmt::format("peak heap, keeping {}", grouped(few / 2)), bounded, "x", at_most(1.1)}});
}

}  // namespace

void run_profile(Bench& bench) {
  const Workload chains = eight_chains_of_steps(bench);
  compare_modes(bench, chains, {.wall = at_most(1.1), .concurrency = at_least(4)});
  compare_modes(bench, one_straggler(bench), {.disagreement = at_most(10)});

  const MatvecInputs matvecs = matvec_inputs(bench);
  const auto chain_of = [&](ChainShape shape) {
    return matvec_chain(shape, matvecs.weights, largest_group(bench));
  };
  compare_modes(bench, chain_of(matvecs.many), {.wall = at_most(1.03)});
  compare_modes(bench, chain_of(matvecs.large),
                {.wall = at_most(1.03), .disagreement = at_most(10)});
  measure_scaling(bench, chains);
}

}  // namespace halyard::bench
