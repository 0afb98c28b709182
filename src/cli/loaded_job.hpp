#pragma once

#include <vector>

#include "halyard/device.hpp"
#include "job.hpp"

namespace halyard::cli {

/// A Job on a device, ready to submit.
struct LoadedJob {
  std::vector<PackedShader> shaders;  ///< As Job::shaders, with the kernels for this device.
  std::vector<Kernel> kernels;        ///< As Job::kernels.
  std::vector<Buffer> buffers;        ///< As Job::buffers; empty for a transient.
  std::vector<SlotBinding> slots;
  Program program;
};

/// Compiles the device's C++ or CUDA sources, creates the kernels and buffers, and compiles the
/// commands.
LoadedJob load_job(const Job& job, const Device& device, Layouts layouts);

/// What that would compile to. It reads no buffer's contents, and builds no kernel.
Explanation explain_job(const Job& job, const Device& device, Layouts layouts);

/// Throws an error about the job's Program, placed at the command that it names, if any.
[[noreturn]] void fail_in_job(const Job& job, Error error);

}  // namespace halyard::cli
