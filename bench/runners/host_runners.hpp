#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "runners/runner.hpp"

/// Runners that call a workload's KernelSpec::native functions themselves, as a program without
/// Halyard would. Each step must depend only on the one before, or be of level 0 and start a chain.
/// All chains are equally long.
namespace halyard::bench {

struct HostRunner {
  enum class Library : std::uint8_t { none, tbb, openmp };

  Library library{};
  /// Whether the library schedules each step. The others run each chain as one serial loop.
  bool by_step = false;
  std::unique_ptr<Runner> runner{};
};

/// A serial loop, and the usual ways to use oneTBB and OpenMP on all cores.
std::vector<HostRunner> open_host_runners(std::uint32_t threads);

}  // namespace halyard::bench
