#include "runners/host_runners.hpp"

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_group.h>

#include <algorithm>
#include <cstring>
#include <deque>

namespace halyard::bench {
namespace {

struct Call {
  HalyardCpuKernel function = nullptr;
  HalyardCpuDispatch dispatch{};

  std::uint64_t groups() const { return dispatch.groups[0]; }
  void run(std::uint64_t first, std::uint64_t end) const {
    if (first < end) function(&dispatch, first, end, nullptr);
  }
  void run() const { run(0, groups()); }
};

struct Chain {
  std::vector<Call> calls;
  tbb::affinity_partitioner affinity;
};

using Chains = std::deque<Chain>;
using Way = void (*)(Chains&, std::uint32_t threads);

void run_serially(const Chain& chain) {
  for (const Call& call : chain.calls) call.run();
}

template <class Partitioner>
void run_in_parallel(const Chain& chain, Partitioner&& partitioner) {
  using Range = tbb::blocked_range<std::uint64_t>;
  for (const Call& call : chain.calls) {
    tbb::parallel_for(
        Range(0, call.groups()), [&](const Range& it) { call.run(it.begin(), it.end()); },
        partitioner);
  }
}

template <class Body>
void run_as_tasks(Chains& chains, Body body) {
  tbb::task_group group;
  for (std::size_t i = 1; i < chains.size(); ++i) group.run([&, i] { body(chains[i]); });
  group.run_and_wait([&] { body(chains[0]); });
}

void serial_loop(Chains& chains, std::uint32_t /*threads*/) {
  std::ranges::for_each(chains, run_serially);
}

void tbb_chains(Chains& chains, std::uint32_t /*threads*/) { run_as_tasks(chains, run_serially); }

void tbb_static(Chains& chains, std::uint32_t /*threads*/) {
  run_as_tasks(chains, [](Chain& chain) { run_in_parallel(chain, tbb::static_partitioner()); });
}

void tbb_affinity(Chains& chains, std::uint32_t /*threads*/) {
  run_as_tasks(chains, [](Chain& chain) { run_in_parallel(chain, chain.affinity); });
}

void openmp_chains(Chains& chains, std::uint32_t threads) {
#pragma omp parallel for schedule(static) num_threads(threads) if (chains.size() > 1)
  for (const Chain& chain : chains) run_serially(chain);
}

/// One region, with a barrier after each level, and as few calls as keep every thread at work.
void openmp_levels(Chains& chains, std::uint32_t threads) {
  const std::size_t count = chains.size();
  const std::size_t pieces = (threads + count - 1) / count;
#pragma omp parallel num_threads(threads)
  for (std::size_t level = 0; level < chains[0].calls.size(); ++level) {
#pragma omp for schedule(static) collapse(2)
    for (std::size_t chain = 0; chain < count; ++chain) {
      for (std::size_t piece = 0; piece < pieces; ++piece) {
        const Call& call = chains[chain].calls[level];
        call.run(call.groups() * piece / pieces, call.groups() * (piece + 1) / pieces);
      }
    }
  }
}

void openmp_tasks(Chains& chains, std::uint32_t threads) {
#pragma omp parallel num_threads(threads)
#pragma omp single
  for (std::size_t level = 0; level < chains[0].calls.size(); ++level) {
    for (const Chain& chain : chains) {
      const Call* calls = chain.calls.data();
#pragma omp task firstprivate(calls, level) depend(inout : calls[0])
      calls[level].run();
    }
  }
}

class HostJob final : public Job {
 public:
  HostJob(const Workload& workload, Way way, std::uint32_t threads) : way_(way), threads_(threads) {
    for (const BufferSpec& spec : workload.buffers) {
      const void* data = spec.contents.data();  // No step writes a buffer that has contents.
      if (data == nullptr) data = memory_.emplace_back((spec.size + 127) / sizeof(Line)).data();
      buffers_.push_back({const_cast<void*>(data), spec.size});
    }
    for (const KernelSpec& kernel : workload.kernels) constants_.push_back(constants_of(kernel));

    for (const Step& step : workload.steps) {
      for (const BufferId buffer : step.bind) bindings_.push_back(buffers_[buffer]);
    }
    const HalyardCpuBinding* bindings = bindings_.data();
    for (const Step& step : workload.steps) {
      if (step.level == 0) chains_.emplace_back();
      chains_.back().calls.push_back({workload.kernels[step.kernel].native,
                                      {.struct_size = sizeof(HalyardCpuDispatch),
                                       .groups = {step.groups, 1, 1},
                                       .bindings = bindings,
                                       .constants = constants_[step.kernel].data()}});
      bindings += step.bind.size();
    }
  }

  void submit(std::size_t /*slot_set*/) override { way_(chains_, threads_); }
  bool poll() override { return true; }
  void wait() override {}
  void read(BufferId buffer, std::span<std::uint32_t> words) override {
    std::memcpy(words.data(), buffers_[buffer].data, words.size_bytes());
  }

 private:
  /// As aligned as Halyard's buffers.
  struct alignas(128) Line {};

  static std::vector<std::uint64_t> constants_of(const KernelSpec& kernel) {
    std::vector<std::uint64_t> values;
    for (const ConstantInfo& constant : kernel.shader.entry_point().constants) {
      const auto given = std::ranges::find(kernel.constants, constant.name, &NamedConstant::name);
      values.push_back(given != kernel.constants.end() ? given->value : constant.default_bits);
    }
    return values;
  }

  Way way_;
  std::uint32_t threads_;
  std::vector<std::vector<Line>> memory_;
  std::vector<HalyardCpuBinding> buffers_;
  std::vector<HalyardCpuBinding> bindings_;
  std::vector<std::vector<std::uint64_t>> constants_;
  Chains chains_;
};

class WayRunner final : public Runner {
 public:
  WayRunner(std::string_view name, Way way, std::uint32_t threads)
      : name_(name), way_(way), threads_(threads) {}

  std::string_view name() const override { return name_; }
  std::unique_ptr<Job> load(const Workload& workload) override {
    return std::make_unique<HostJob>(workload, way_, threads_);
  }

 private:
  std::string_view name_;
  Way way_;
  std::uint32_t threads_;
};

}  // namespace

std::vector<HostRunner> open_host_runners(std::uint32_t threads) {
  using enum HostRunner::Library;
  std::vector<HostRunner> runners;
  const auto add = [&](HostRunner::Library library, bool by_step, std::string_view name, Way way) {
    runners.push_back({library, by_step, std::make_unique<WayRunner>(name, way, threads)});
  };
  add(none, false, "serial loop", serial_loop);
  add(tbb, false, "oneTBB, a task a chain", tbb_chains);
  add(tbb, true, "oneTBB, static parallel_for a step", tbb_static);
  add(tbb, true, "oneTBB, affinity parallel_for a step", tbb_affinity);
  add(openmp, false, "OpenMP, an iteration a chain", openmp_chains);
  add(openmp, true, "OpenMP, omp for a level", openmp_levels);
  add(openmp, true, "OpenMP, a dependent task a step", openmp_tasks);
  return runners;
}

}  // namespace halyard::bench
