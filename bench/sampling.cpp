#include "sampling.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ctime>
#include <memory>
#include <thread>

namespace halyard::bench {
namespace {

/// Sleeps until the process uses next to no processor time, or for a second if it never stops.
void wait_for_quiet() {
  for (int tries = 0; tries < 100; ++tries) {
    const std::clock_t before = std::clock();
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
    if (std::clock() - before < CLOCKS_PER_SEC / 2000) return;
  }
}

}  // namespace

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

Timing median(std::span<const Timing> timings) {
  const auto of = [&](double Timing::* part) {
    std::vector<double> values(timings.size());
    std::ranges::transform(timings, values.begin(), part);
    return median(std::move(values));
  };
  return {.host = of(&Timing::host), .wall = of(&Timing::wall)};
}

Timing time_submission(Job& job, Waiting waiting, std::size_t slot_set) {
  const Stopwatch stopwatch;
  job.submit(slot_set);
  const double host = stopwatch.microseconds();
  if (waiting == Waiting::block) {
    job.wait();
    return {.host = host, .wall = stopwatch.microseconds()};
  }
  while (!job.poll()) {
  }
  const double wall = stopwatch.microseconds();
  job.wait();
  return {.host = host, .wall = wall};
}

void check_outputs(Job& job, const Workload& workload, std::size_t slot_set,
                   const Outputs& expected, std::string_view runner) {
  for (std::size_t i = 0; i < expected.size(); ++i) {
    std::vector<std::uint32_t> actual(expected[i].size());
    job.read(workload.resolve(workload.outputs[i], slot_set), actual);
    require_equal(actual, expected[i],
                  fmt::format("output {} of \"{}\" on {}", i, workload.name, runner));
  }
}

std::unique_ptr<Job> load_checked(const Workload& workload, Runner& runner, const Outputs& expected,
                                  Waiting waiting) {
  // The first submission is the one that a lost barrier would spoil: later ones would find the
  // right values left over.
  std::unique_ptr<Job> job = runner.load(workload);
  time_submission(*job, waiting);
  check_outputs(*job, workload, 0, expected, runner.name());
  return job;
}

std::vector<Timing> take_turns(std::span<const std::unique_ptr<Job>> jobs, const Sampling& sampling,
                               std::size_t slot_sets) {
  std::vector<std::vector<Timing>> samples(jobs.size());
  const std::size_t block_size = sampling.lead_in + sampling.samples;
  for (std::size_t block = 0; block < sampling.blocks; ++block) {
    for (std::size_t turn = 0; turn < jobs.size(); ++turn) {
      const std::size_t runner = (block + turn) % jobs.size();
      if (sampling.waits_for_quiet) wait_for_quiet();
      for (std::size_t i = 0; i < block_size; ++i) {
        const std::size_t submission = 1 + block * block_size + i;
        const Timing timing =
            time_submission(*jobs[runner], sampling.waiting, submission % slot_sets);
        if (i >= sampling.lead_in) samples[runner].push_back(timing);
      }
    }
  }
  std::vector<Timing> medians;
  medians.reserve(samples.size());
  for (const std::vector<Timing>& timings : samples) medians.push_back(median(timings));
  return medians;
}

std::vector<Timing> measure(const Workload& workload, std::span<Runner* const> runners,
                            const Sampling& sampling) {
  const std::size_t slot_sets = workload.slot_sets.size();
  std::vector<Outputs> expected(slot_sets);
  for (std::size_t set = 0; set < slot_sets; ++set) expected[set] = interpret(workload, set);

  std::vector<std::unique_ptr<Job>> jobs;
  jobs.reserve(runners.size());
  for (Runner* runner : runners) {
    jobs.push_back(load_checked(workload, *runner, expected.front(), sampling.waiting));
  }
  std::vector<Timing> medians = take_turns(jobs, sampling, slot_sets);
  for (std::size_t runner = 0; runner < jobs.size(); ++runner) {
    for (std::size_t set = 0; set < slot_sets; ++set) {
      check_outputs(*jobs[runner], workload, set, expected[set], runners[runner]->name());
    }
  }
  return medians;
}

}  // namespace halyard::bench
