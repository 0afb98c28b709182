#include "halyard/job.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "error/guarded.hpp"
#include "job/formats/texels.hpp"
#include "job/input/failure.hpp"
#include "job/input/spelling.hpp"
#include "job/loading/job_recorder.hpp"
#include "job/loading/loaded_job.hpp"

namespace halyard {

struct detail::JobImpl {
  jobs::JobFile file;
  jobs::LoadedJob loaded;
  std::vector<JobPort> inputs;
  std::vector<JobPort> outputs;
  std::vector<compiler::Diagnostic> warnings;
};

namespace {

using detail::JobImpl;
using namespace jobs;

using Arguments = std::map<std::string_view, const JobArgument*>;

/// Lets this library make a handle.
struct NewJob : Job {
  explicit NewJob(std::shared_ptr<JobImpl> state) { state_ = std::move(state); }
};

template <class T>
Result<T> without_throwing(const auto& body) {
  return detail::guarded([&]() -> Result<T> {
    try {
      return body();
    } catch (const Failure& failure) {
      return std::unexpected(failure.error());
    }
  });
}

void list_ports(JobImpl& job) {
  const auto add = [&](const auto& resource, const ArrayType& type) -> JobPort& {
    return (resource.role == Role::input ? job.inputs : job.outputs)
        .emplace_back(resource.name, std::string(type.dtype.name), type.shape, type.size());
  };
  const auto is_port = [](Role role) { return role == Role::input || role == Role::output; };
  for (const JobBuffer& buffer : job.file.buffers) {
    if (!is_port(buffer.role)) continue;
    JobPort& port = add(buffer, buffer.type);
    if (buffer.bounds) port.bounds = {buffer.bounds->least, buffer.bounds->greatest};
    port.has_default = buffer.has_contents();
  }
  for (const JobTexture& texture : job.file.textures) {
    if (!is_port(texture.role)) continue;
    JobPort& port = add(texture, array_type_of(texture.shape));
    port.texture = texture.shape;
    port.usage = texture.usage;
    port.has_default = !texture.file.empty();
  }
}

void check_argument(const JobArgument& argument, const JobPort& port) {
  const auto* range = std::get_if<Range>(&argument.memory);
  if (port.texture ? range == nullptr : range != nullptr && range->size() == port.size) return;
  throw Failure(
      {ErrorCode::binding_mismatch,
       fmt::format("{:?} takes {}, and is given {}", port.name,
                   port.texture ? "a texture" : fmt::format("{} bytes", port.size),
                   range != nullptr ? fmt::format("{} bytes", range->size()) : "a texture")});
}

Arguments checked(const JobImpl& job, const std::vector<JobArgument>& given) {
  std::map<std::string_view, const JobPort*> ports;
  for (const auto* list : {&job.inputs, &job.outputs}) {
    for (const JobPort& port : *list) ports.emplace(port.name, &port);
  }
  Arguments arguments;
  for (const JobArgument& argument : given) {
    const auto port = ports.find(argument.name);
    if (port == ports.end()) {
      std::vector<std::string_view> known;
      known.reserve(ports.size());
      for (const auto& [name, other] : ports) known.push_back(name);
      throw Failure({ErrorCode::not_found, unknown_name("input or output", argument.name, known)});
    }
    check_argument(argument, *port->second);
    if (!arguments.emplace(argument.name, &argument).second) {
      throw bad_input(fmt::format("{:?} is given twice", argument.name));
    }
  }
  for (const JobPort& port : job.inputs) {
    if (port.has_default || arguments.contains(port.name)) continue;
    throw Failure(
        {ErrorCode::binding_mismatch, fmt::format("the input {:?} is not given", port.name)});
  }
  return arguments;
}

std::size_t record_job(const JobImpl& job, const Arguments& arguments, Graph& graph) {
  // `own` holds an output's first contents, and is the memory of anything else that is not given.
  const auto memory_for = [&]<class Memory>(const auto& resource, const Memory& own,
                                            const auto& transient) {
    const auto given = arguments.find(resource.name);
    const bool is_own = resource.role == Role::fixed || resource.role == Role::input;
    return given != arguments.end() ? std::get<Memory>(given->second->memory)
           : is_own                 ? own
                                    : transient();
  };
  std::vector<Range> ranges;
  for (std::size_t index = 0; index < job.file.buffers.size(); ++index) {
    const JobBuffer& buffer = job.file.buffers[index];
    const Buffer& own = job.loaded.buffers[index];
    const Range& range = ranges.emplace_back(memory_for(buffer, Range(own), [&] {
      return graph.transient(buffer.name, buffer.type.size(), buffer.transient);
    }));
    if (buffer.role != Role::output) continue;
    if (own) {
      graph.copy(own, range, {.label = buffer.name});
    } else {
      graph.fill(range, 0, {.label = buffer.name});
    }
  }
  std::vector<TextureView> views;
  for (std::size_t index = 0; index < job.file.textures.size(); ++index) {
    const JobTexture& texture = job.file.textures[index];
    const TextureView own = job.loaded.textures[index];
    const TextureView& view = views.emplace_back(memory_for(texture, own, [&] {
      return graph.transient_texture(texture.name, texture.shape, texture.transient);
    }));
    if (texture.role == Role::output) graph.copy(own, view, {.label = texture.name});
  }
  const LoadedJob& loaded = job.loaded;
  record_commands(job.file, {loaded.kernels, loaded.pipelines, ranges, views, loaded.samplers},
                  graph);
  return job.outputs.size() + positions_in(job.file).size();
}

}  // namespace

std::span<const JobPort> Job::inputs() const {
  return state_ ? state_->inputs : std::span<const JobPort>();
}

std::span<const JobPort> Job::outputs() const {
  return state_ ? state_->outputs : std::span<const JobPort>();
}

std::span<const compiler::Diagnostic> Job::warnings() const {
  return state_ ? state_->warnings : std::span<const compiler::Diagnostic>();
}

Result<std::size_t> Job::record(Graph& graph, const std::vector<JobArgument>& arguments) const {
  return without_throwing<std::size_t>([&] {
    if (!state_) throw bad_input("the Job is empty");
    try {
      return record_job(*state_, checked(*state_, arguments), graph);
    } catch (const Failure& failure) {
      throw failure.at(state_->file.path.string());
    }
  });
}

Result<Job> load_job(const Device& device, const std::filesystem::path& path, const JobDesc& desc) {
  return without_throwing<Job>([&] {
    if (!device) throw bad_input("the Device is empty");
    std::error_code ignored;
    auto state = std::make_shared<JobImpl>(read_job(
        InputFile(is_directory(path, ignored) ? path / "job.json" : path), desc.cache_directory));
    state->loaded = load_objects(state->file, device);
    list_ports(*state);
    for (const PackedShader& shader : state->loaded.shaders) {
      state->warnings.insert(state->warnings.end(), shader.warnings.begin(), shader.warnings.end());
    }
    return Job(NewJob(std::move(state)));
  });
}

}  // namespace halyard
