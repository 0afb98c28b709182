#pragma once

#include <span>

#include "commands.hpp"
#include "job.hpp"
#include "output_files.hpp"

/// Tells OutputFiles what a command reads, so that it writes over none of it.
namespace halyard::cli {

/// The job file, all that it names, what its shaders include, and the plugins that are given.
void protect_inputs(const Job& job, const DeviceOptions& device, OutputFiles& files);

/// What is known only once the job is on a device: what its C++ and CUDA kernels include, and the
/// plugins that were found.
void protect_inputs(std::span<const PackedShader> loaded, OutputFiles& files);

}  // namespace halyard::cli
