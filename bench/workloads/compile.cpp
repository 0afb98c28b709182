// How Device::compile grows with the number of commands.
#include <stdexcept>
#include <utility>

#include "heap_watch.hpp"
#include "must.hpp"
#include "runners/halyard_runner.hpp"
#include "workloads/families.hpp"
#include "workloads/step_chain.hpp"

namespace halyard::bench {
namespace {

constexpr std::uint32_t kCompiledChains = 8;
constexpr std::uint32_t kArenaRangesPerChain = 64;

/// Chains written one after another. Three steps in four write a transient. The fourth writes the
/// next of its chain's ranges in a shared arena, so that those are overwritten again and again.
Workload large_graph(std::uint32_t commands) {
  Workload workload{.name = "compiling " + grouped(commands) + " commands",
                    .kernels = step_kernels()};
  const std::uint32_t length = commands / kCompiledChains;
  for (std::uint32_t chain = 0; chain < kCompiledChains; ++chain) {
    std::vector<BufferId> kept(kArenaRangesPerChain);
    for (BufferId& range : kept) range = workload.add_buffer(kStepBytes, Placement::arena);
    BufferId last = workload.add_random_input(kStepBytes);
    for (std::uint32_t i = 0; i < length; ++i) {
      const std::uint32_t left = length - 1 - i;
      const BufferId next = left % 4 == 0 ? kept[left / 4 % kept.size()]
                                          : workload.add_buffer(kStepBytes, Placement::transient);
      workload.steps.push_back({.kernel = (chain + i) % kStepKernels, .bind = {last, next}});
      last = next;
    }
    workload.outputs.push_back(last);
  }
  return workload;
}

/// Compiles one graph again and again. It has no slots, so compiling includes the recording.
class Subject {
 public:
  Subject(Device device, std::uint32_t commands)
      : device_(std::move(device)), workload_(large_graph(commands)) {
    resources_.record(graph_);
    const Program program = compile_and_weigh();
    must(device_.submit(program));
    const Outputs expected = interpret(workload_, 0);
    for (std::size_t i = 0; i < expected.size(); ++i) {
      std::vector<std::uint32_t> actual(expected[i].size());
      must(device_.read(resources_.ranges()[workload_.outputs[i]], writable_bytes_of(actual)));
      require_equal(actual, expected[i], workload_.name);
    }
  }

  void sample() {
    const Stopwatch stopwatch;
    const Program program = must(device_.compile(graph_));
    whole_.push_back(stopwatch.microseconds());
    planning_.push_back(static_cast<double>(program.counters().planning_nanoseconds) / 1e3);
  }

  const Workload& workload() const { return workload_; }
  double whole_microseconds() const { return median(whole_); }
  double planning_microseconds() const { return median(planning_); }
  double peak_bytes() const { return peak_bytes_; }

 private:
  Program compile_and_weigh() {
    const HeapWatch watch;
    Program program = must(device_.compile(graph_));
    if (watch.allocations() == 0) throw std::runtime_error("Halyard's heap use cannot be seen");
    peak_bytes_ = static_cast<double>(watch.peak_bytes());
    return program;
  }

  Device device_;
  Workload workload_;
  Resources resources_{device_, workload_};
  Graph graph_;
  double peak_bytes_ = 0;
  std::vector<double> whole_;
  std::vector<double> planning_;
};

void report(Bench& bench, const Subject& subject) {
  const auto commands = static_cast<double>(subject.workload().steps.size());
  bench.report().add(
      subject.workload().name,
      {{"planning, each command", subject.planning_microseconds() / commands, " us", at_most(2)},
       {"whole compile", subject.whole_microseconds() / 1e3, " ms"},
       {"peak heap", subject.peak_bytes() / 1e6, " MB"}});
}

}  // namespace

void run_compile(Bench& bench) {
  const auto commands = bench.pick<std::uint32_t>({.smoke = 200, .small = 10'000, .full = 10'000});
  Subject few(bench.device(), commands);
  Subject many(bench.device(), 10 * commands);
  for (std::size_t i = 0; i < bench.sampling().samples; ++i) {
    few.sample();
    many.sample();
  }
  report(bench, few);
  report(bench, many);
  const auto growth = [&](auto figure) { return (many.*figure)() / (few.*figure)(); };
  bench.report().add("compiling ten times the commands",
                     {{"planning", growth(&Subject::planning_microseconds), "x", at_most(13)},
                      {"whole compile", growth(&Subject::whole_microseconds), "x", at_most(13)},
                      {"peak heap", growth(&Subject::peak_bytes), "x", at_most(13)}});
}

}  // namespace halyard::bench
