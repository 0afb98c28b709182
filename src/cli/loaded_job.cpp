#include "loaded_job.hpp"

#include <algorithm>

#include "failure.hpp"
#include "job_shaders.hpp"
#include "npy.hpp"

namespace halyard::cli {
namespace {

/// Left for the Program to build, which builds them all in parallel.
Kernel create_kernel(const JobKernel& kernel, std::string_view label, const Bundle& bundle,
                     const Device& device) {
  return must(device.create_kernel({.label = label,
                                    .bundle = bundle,
                                    .entry = kernel.entry->name,
                                    .constants = kernel.constants,
                                    .subgroup_size = kernel.subgroup_size,
                                    .build = Build::deferred}),
              kernel.place);
}

Buffer create_buffer(const JobBuffer& buffer, const Device& device) {
  const auto data = buffer.file.empty() ? buffer.data : read_npy_elements(buffer.file);
  return must(
      device.create_buffer({.label = buffer.name, .size = buffer.type.size(), .data = data}),
      buffer.place);
}

Buffer create_blank(const JobBuffer& buffer, const Device& device) {
  return must(device.create_buffer(
                  {.label = buffer.name, .size = buffer.type.size(), .uninitialized = true}),
              buffer.place);
}

/// Makes exactly one Graph call for each command, so that the two count commands alike.
struct Recorder {
  Graph& graph;
  std::span<const Kernel> kernels;
  std::span<const Range> buffers;
  std::string_view label;

  Range resolve(const std::optional<JobRange>& range) const {
    return range ? buffers[range->buffer].slice(range->offset, range->size) : Range{};
  }

  void operator()(const JobDispatch& dispatch) const {
    std::vector<Binding> bind;
    bind.reserve(dispatch.bind.size());
    for (const auto& given : dispatch.bind) {
      bind.push_back(
          given ? Binding(resolve(given->range), given->touched_offset, given->touched_size)
                : Binding());
    }
    graph.dispatch(kernels[dispatch.kernel], {.label = label,
                                              .groups = dispatch.groups,
                                              .indirect = resolve(dispatch.indirect),
                                              .bind = bind,
                                              .push = dispatch.push});
  }
  void operator()(const JobCopy& copy) const {
    graph.copy(resolve(copy.from), resolve(copy.to), {.label = label});
  }
  void operator()(const JobFill& fill) const {
    graph.fill(resolve(fill.range), fill.value, {.label = label});
  }
};

/// Fills in all of `loaded` but its Program.
Graph record(const Job& job, const Device& device, decltype(create_buffer) create,
             LoadedJob& loaded) {
  for (const JobShader& shader : job.shaders) {
    const std::size_t first =
        std::ranges::find(job.shaders, shader.files, &JobShader::files) - job.shaders.begin();
    loaded.shaders.push_back(first < loaded.shaders.size()
                                 ? loaded.shaders[first]
                                 : pack_for(shader, device.info(), job.source_cache));
  }
  for (const JobKernel& kernel : job.kernels) {
    loaded.kernels.push_back(create_kernel(kernel, job.shaders[kernel.shader].name,
                                           loaded.shaders[kernel.shader].bundle, device));
  }

  Graph graph;
  std::vector<Range> ranges;
  for (const JobBuffer& buffer : job.buffers) {
    Buffer& memory = loaded.buffers.emplace_back();
    if (buffer.role == Role::transient) {
      ranges.push_back(graph.transient(buffer.name, buffer.type.size()));
      continue;
    }
    memory = create(buffer, device);
    if (buffer.role == Role::fixed) {
      ranges.emplace_back(memory);
    } else {
      const Slot slot = graph.slot(buffer.name, memory.size());
      loaded.slots.emplace_back(slot, memory);
      ranges.push_back(slot);
    }
  }

  for (const JobCommand& command : job.commands) {
    std::visit(Recorder{graph, loaded.kernels, ranges, command.label}, command.action);
  }
  return graph;
}

}  // namespace

LoadedJob load_job(const Job& job, const Device& device, Layouts layouts) {
  LoadedJob loaded;
  auto program = device.compile(record(job, device, create_buffer, loaded),
                                {.label = job.path.filename().string(), .layouts = layouts});
  if (!program) fail_in_job(job, program.error());
  loaded.program = *std::move(program);
  return loaded;
}

Explanation explain_job(const Job& job, const Device& device, Layouts layouts) {
  LoadedJob loaded;
  auto explanation =
      device.explain(record(job, device, create_blank, loaded), {.layouts = layouts});
  if (!explanation) fail_in_job(job, explanation.error());
  return *std::move(explanation);
}

void fail_in_job(const Job& job, Error error) {
  // The library's "command 3" is the job's "commands[3]".
  constexpr std::string_view kPrefix = "command ";
  std::string& message = error.message;
  const std::size_t end = message.find_first_not_of("0123456789", kPrefix.size());
  if (message.starts_with(kPrefix) && end != kPrefix.size() && end != std::string::npos) {
    message.insert(end, 1, ']').replace(0, kPrefix.size(), "commands[");
  }
  throw Failure(error).at(job.path.string());
}

}  // namespace halyard::cli
