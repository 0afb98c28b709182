#pragma once

#include "halyard/device_info.hpp"
#include "job/file/job_file.hpp"

namespace halyard::jobs {

/// The shader with those of its C++ and CUDA kernels that the device can run. The others are not
/// compiled, and so need no compiler. For a device that takes GLSL ES, that is derived too.
PackedShader pack_for(const JobShader& shader, const DeviceInfo& device,
                      const std::filesystem::path& source_cache);

bool takes_glsl_es(const DeviceInfo& device);

/// Whether the device runs what a file of kernels becomes.
bool can_run(const DeviceInfo& device, const std::filesystem::path& file);

}  // namespace halyard::jobs
