#pragma once

#include <span>
#include <string>
#include <vector>

#include "cli/console/options.hpp"
#include "cli/files/output_files.hpp"
#include "halyard/profile_report.hpp"
#include "job/loading/loaded_job.hpp"

/// The part of `run` that is about profiles.
namespace halyard::cli {

struct CodeStatistics {
  std::string label;  ///< Of the kernel or render pipeline.
  std::vector<CodeStatistic> figures;
};

struct Findings {
  Profile profile;
  /// These two are empty without `--statistics`.
  std::vector<CodeStatistics> code{};
  std::vector<MemoryUse> memory{};
};

/// Empty if no option asks for a profile.
Profiler profiler_for(const ProfileOptions& options, const Device& device);

/// The device has to be idle.
Findings collect_findings(const ProfileOptions& options, const Profiler& profiler,
                          const LoadedJob& loaded, const Device& device);

/// Stages the trace and the timeline, which have been reserved, and returns what to print.
std::string present(const Findings& findings, const RunOptions& options, const DeviceInfo& device,
                    std::span<const WorkerStatistics> workers, OutputFiles& files);

}  // namespace halyard::cli
