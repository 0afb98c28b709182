#pragma once

#include <span>
#include <string>

#include "cli/console/options.hpp"
#include "cli/files/output_files.hpp"
#include "job/file/job_file.hpp"

/// Tells OutputFiles what a command reads, so that it writes over none of it.
namespace halyard::cli {

/// The job file, all that it names, what its shaders include, and the plugins that are given.
void protect_inputs(const JobFile& job, const DeviceOptions& device, OutputFiles& files);

/// Calls `replace_inputs`, and protects both the new files and those that they stand in for.
void replace_and_protect_inputs(JobFile& job, std::span<const std::string> assignments,
                                const DeviceOptions& device, OutputFiles& files);

/// What is known only once the job is on a device: what its C++ and CUDA kernels include, and the
/// plugins that were found.
void protect_inputs(std::span<const PackedShader> loaded, OutputFiles& files);

}  // namespace halyard::cli
