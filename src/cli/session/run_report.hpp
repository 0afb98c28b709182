#pragma once

#include <array>
#include <chrono>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "cli/console/jobs.hpp"
#include "cli/session/profiled_run.hpp"
#include "halyard/device.hpp"
#include "job/file/job_file.hpp"
#include "job/loading/loaded_job.hpp"

namespace halyard::cli {

/// Medians, each from the start of the call that submits.
struct SubmissionTimes {
  std::chrono::nanoseconds host{};  ///< Until it returns.
  std::chrono::nanoseconds wall{};  ///< Until the work has finished.
};

inline constexpr auto kWorkerFields =
    std::to_array<std::pair<const char*, std::uint64_t WorkerStatistics::*>>({
        {"busy_nanoseconds", &WorkerStatistics::busy_nanoseconds},
        {"idle_nanoseconds", &WorkerStatistics::idle_nanoseconds},
        {"groups", &WorkerStatistics::groups},
        {"steals", &WorkerStatistics::steals},
        {"wake_ups", &WorkerStatistics::wake_ups},
    });

/// The contents of `--report`.
std::string run_json(const JobFile& job, const LoadedJob& loaded, const Device& device,
                     const std::optional<SubmissionTimes>& times,
                     std::span<const WorkerStatistics> workers,
                     const std::optional<Findings>& findings);

}  // namespace halyard::cli
