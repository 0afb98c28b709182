#pragma once

#include <optional>
#include <span>
#include <vector>

#include "halyard/graph.hpp"
#include "job/file/job_file.hpp"

namespace halyard::jobs {

/// What a Job's indices stand for on a device and in a Graph.
struct JobObjects {
  std::span<const Kernel> kernels;
  std::span<const RenderPipeline> pipelines;
  std::span<const Range> buffers;
  std::span<const TextureView> textures;
  std::span<const Sampler> samplers;
};

void record_commands(const JobFile& job, const JobObjects& objects, Graph& graph);

struct JobPosition {
  std::size_t command = 0;            ///< Into JobFile::commands.
  std::optional<std::size_t> draw{};  ///< Into its JobRender::draws.
};

/// Where each of that Graph's commands comes from. A pass's start, draws and end each are one.
std::vector<JobPosition> positions_in(const JobFile& job);

}  // namespace halyard::jobs
