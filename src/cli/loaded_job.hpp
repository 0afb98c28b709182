#pragma once

#include <vector>

#include "halyard/device.hpp"
#include "job.hpp"

namespace halyard::cli {

/// A Job on a device, ready to submit.
struct LoadedJob {
  std::vector<PackedShader> shaders;      ///< As Job::shaders, with the kernels for this device.
  std::vector<Kernel> kernels;            ///< As Job::kernels.
  std::vector<RenderPipeline> pipelines;  ///< As Job::pipelines.
  std::vector<Buffer> buffers;            ///< As Job::buffers; empty for a transient.
  std::vector<Texture> textures;          ///< Likewise.
  std::vector<SlotBinding> slots;
  Program program;
};

/// Compiles the device's C++ or CUDA sources, creates all that the job names, and compiles the
/// commands.
LoadedJob load_job(const Job& job, const Device& device, Layouts layouts);

/// What that would compile to, with commands numbered as in Job::commands. It reads no file's
/// contents, and builds no pipeline.
Explanation explain_job(const Job& job, const Device& device, Layouts layouts);

/// Throws an error about the job's Program, placed at the command or transient that it names, if
/// any.
[[noreturn]] void fail_in_job(const Job& job, Error error);

}  // namespace halyard::cli
