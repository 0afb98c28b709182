#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "halyard/device.hpp"
#include "job/file/job_file.hpp"

namespace halyard::jobs {

/// A Job on a device, ready to submit.
struct LoadedJob {
  std::vector<PackedShader> shaders;  ///< As JobFile::shaders, with the kernels for this device.
  std::vector<Kernel> kernels;        ///< As JobFile::kernels.
  std::vector<RenderPipeline> pipelines;  ///< As JobFile::pipelines.
  std::vector<Buffer> buffers;            ///< As JobFile::buffers; empty for a transient.
  std::vector<Texture> textures;          ///< Likewise.
  std::vector<Sampler> samplers;
  std::vector<SlotBinding> slots;
  Program program;
};

/// The shaders, with the device's C++ or CUDA sources compiled, and the buffers: what jobs that
/// differ only in their constants can share.
LoadedJob load_shared(const JobFile& job, const Device& device);

/// Adds all else that the job names, and compiles the commands. It gives the Program its label.
LoadedJob load_job(const JobFile& job, const Device& device, ProgramDesc desc, LoadedJob shared);

/// Left for the Program to build, which builds them all in parallel.
Kernel create_kernel(const JobFile& job, const JobKernel& kernel,
                     std::span<const PackedShader> shaders, const Device& device);

struct JobOutput {
  std::string name;
  ArrayType type;
  std::vector<std::byte> elements;
  const TextureShape* texture = nullptr;  ///< Null for a buffer.
};

/// One at a time, so that the host need not hold them all.
void read_outputs(const JobFile& job, const LoadedJob& loaded, const Device& device,
                  const std::function<void(JobOutput)>& receive);

/// All but the slots and the Program, for a caller that records the commands itself. A buffer that
/// is an input or output is empty unless the job gives it contents.
LoadedJob load_objects(const JobFile& job, const Device& device);

/// As `load_shared`, but the buffers are given no contents.
LoadedJob load_blank(const JobFile& job, const Device& device);

/// What `load_job` would compile to, with commands numbered as in JobFile::commands. It reads no
/// file's contents, and builds no pipeline.
Explanation explain_job(const JobFile& job, const Device& device, Layouts layouts, LoadedJob blank);

/// Throws an error about the job's Program, placed at the command or transient that it names, if
/// any.
[[noreturn]] void fail_in_job(const JobFile& job, Error error);

}  // namespace halyard::jobs
