#include "job/loading/loaded_job.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "job/formats/npy.hpp"
#include "job/formats/texels.hpp"
#include "job/input/failure.hpp"
#include "job/loading/device_shaders.hpp"
#include "job/loading/job_recorder.hpp"

namespace halyard::jobs {
namespace {

std::vector<Constant> values_of(std::span<const JobConstant> given) {
  std::vector<Constant> constants;
  constants.reserve(given.size());
  for (const JobConstant& each : given) constants.push_back(each.constant);
  return constants;
}

Bundle bundle_for(const JobFile& job, const JobStage& stage, std::span<const PackedShader> shaders,
                  const Device& device) {
  if (!stage.overridden) return shaders[stage.shader].bundle;
  return pack_for(*stage.overridden, device.info(), job.source_cache).bundle;
}

RenderPipeline create_pipeline(const JobFile& job, const JobPipeline& pipeline,
                               std::span<const PackedShader> shaders, const Device& device) {
  const JobState& state = pipeline.state;
  const std::string label = label_of(job, pipeline);
  const bool is_strip =
      state.topology == Topology::triangle_strip || state.topology == Topology::line_strip;
  RenderPipelineDesc desc{.label = label,
                          .constants = values_of(pipeline.constants),
                          .primitive = {.topology = state.topology,
                                        .cull = state.cull,
                                        .front_face = state.front_face,
                                        .restart = is_strip},
                          .depth_stencil = {.format = pipeline.layout.depth,
                                            .compare = state.depth_compare,
                                            .write = state.depth_write},
                          .multisample = {.samples = pipeline.layout.samples},
                          .build = Build::deferred};
  for (const JobStage& stage : pipeline.stages) {
    (stage.entry->stage == Stage::vertex ? desc.vertex : desc.fragment) = {
        bundle_for(job, stage, shaders, device), stage.entry->name};
  }
  for (const auto& [location, format, stride, per_instance] : pipeline.layout.attributes) {
    desc.vertex_buffers.push_back({.stride = stride,
                                   .attributes = {{.location = location, .format = format}},
                                   .per_instance = per_instance});
  }
  const Blend blend{state.blend_src, state.blend_dst, state.blend_op};
  for (const Format format : pipeline.layout.color) {
    desc.targets.push_back({format, blend, blend, state.write_mask});
  }
  return must(device.create_render_pipeline(desc), pipeline.place);
}

SamplerDesc desc_of(const JobSampler& sampler) {
  return {.mag_filter = sampler.filter,
          .min_filter = sampler.filter,
          .address_u = sampler.address,
          .address_v = sampler.address,
          .address_w = sampler.address,
          .compare = sampler.compare};
}

/// With `only_given`, an input or output that the job gives no contents has no memory either.
enum class Contents : std::uint8_t { given, only_given, blank };

/// Empty for zeros.
std::vector<std::byte> first_contents(const JobBuffer& buffer) {
  if (buffer.file.empty()) return buffer.data;
  std::vector<std::byte> elements = read_npy_elements(InputFile(buffer.file));
  if (!buffer.bounds) return elements;
  try {
    const Dtype stored = read_npy_type(InputFile(buffer.file)).dtype;
    return bounded_integers(elements, stored, buffer.type.dtype, *buffer.bounds);
  } catch (const Failure& failure) {
    throw failure.at(buffer.file.string()).at(buffer.place);
  }
}

/// A file is not read if the device will refuse its size.
Buffer create_buffer(const JobBuffer& buffer, const Device& device, Contents contents) {
  std::vector<std::byte> data;
  if (contents != Contents::blank && buffer.type.size() <= device.info().limits.max_buffer_size) {
    data = first_contents(buffer);
  }
  return must(device.create_buffer({.label = buffer.name,
                                    .size = buffer.type.size(),
                                    .data = data,
                                    .uninitialized = contents == Contents::blank}),
              buffer.place);
}

/// The file is read only once the device has accepted its size.
Texture create_texture(const JobTexture& texture, const Device& device, Contents contents) {
  const TextureShape& shape = texture.shape;
  try {
    Texture made = must(device.create_texture({.label = texture.name,
                                               .format = shape.format,
                                               .size = shape.size,
                                               .dimension = shape.dimension,
                                               .samples = shape.samples,
                                               .usage = texture.usage}));
    if (contents != Contents::blank && !texture.file.empty()) {
      must(device.upload(made, read_texels(texture.file, shape)));
    }
    return made;
  } catch (const Failure& failure) {
    throw failure.at(texture.place);
  }
}

TextureView add_texture(const JobTexture& texture, const Texture& made, Graph& graph,
                        std::vector<SlotBinding>& slots) {
  if (texture.role == Role::fixed) return made;
  if (texture.role == Role::transient)
    return graph.transient_texture(texture.name, texture.shape, texture.transient);
  TextureSlot slot = graph.texture_slot(texture.name, texture.shape);
  slots.emplace_back(slot, made);
  return slot;
}

LoadedJob shaders_and_buffers(const JobFile& job, const Device& device, Contents contents) {
  LoadedJob loaded;
  for (const JobShader& shader : job.shaders) {
    const std::size_t first =
        std::ranges::find(job.shaders, shader.files, &JobShader::files) - job.shaders.begin();
    loaded.shaders.push_back(first < loaded.shaders.size()
                                 ? loaded.shaders[first]
                                 : pack_for(shader, device.info(), job.source_cache));
  }
  for (const JobBuffer& buffer : job.buffers) {
    const bool is_needed =
        buffer.role == Role::fixed || contents != Contents::only_given || buffer.has_contents();
    loaded.buffers.push_back(buffer.role != Role::transient && is_needed
                                 ? create_buffer(buffer, device, contents)
                                 : Buffer{});
  }
  return loaded;
}

/// Fills in the rest of `loaded`, but for its slots and its Program.
void create_objects(const JobFile& job, const Device& device, Contents contents,
                    LoadedJob& loaded) {
  for (const JobKernel& kernel : job.kernels) {
    loaded.kernels.push_back(create_kernel(job, kernel, loaded.shaders, device));
  }
  for (const JobTexture& texture : job.textures) {
    loaded.textures.push_back(
        texture.role == Role::transient ? Texture{} : create_texture(texture, device, contents));
  }
  for (const JobSampler& sampler : job.samplers) {
    loaded.samplers.push_back(must(device.create_sampler(desc_of(sampler)), job.path.string()));
  }
  // After the textures, so that a bad target is blamed on its declaration.
  for (const JobPipeline& pipeline : job.pipelines) {
    loaded.pipelines.push_back(create_pipeline(job, pipeline, loaded.shaders, device));
  }
}

/// With a slot for each input and output.
Graph record(const JobFile& job, const Device& device, Contents contents, LoadedJob& loaded) {
  create_objects(job, device, contents, loaded);
  Graph graph;
  std::vector<Range> ranges;
  for (std::size_t index = 0; index < job.buffers.size(); ++index) {
    const JobBuffer& buffer = job.buffers[index];
    const Buffer& memory = loaded.buffers[index];
    if (buffer.role == Role::transient) {
      ranges.push_back(graph.transient(buffer.name, buffer.type.size(), buffer.transient));
    } else if (buffer.role == Role::fixed) {
      ranges.emplace_back(memory);
    } else {
      const Slot slot = graph.slot(buffer.name, memory.size());
      loaded.slots.emplace_back(slot, memory);
      ranges.push_back(slot);
    }
  }
  std::vector<TextureView> views;
  views.reserve(job.textures.size());
  for (std::size_t index = 0; index < job.textures.size(); ++index) {
    views.push_back(add_texture(job.textures[index], loaded.textures[index], graph, loaded.slots));
  }
  record_commands(job, {loaded.kernels, loaded.pipelines, ranges, views, loaded.samplers}, graph);
  return graph;
}

}  // namespace

Kernel create_kernel(const JobFile& job, const JobKernel& kernel,
                     std::span<const PackedShader> shaders, const Device& device) {
  return must(device.create_kernel({.label = label_of(job, kernel),
                                    .bundle = bundle_for(job, kernel.stage, shaders, device),
                                    .entry = kernel.stage.entry->name,
                                    .constants = values_of(kernel.constants),
                                    .subgroup_size = kernel.subgroup_size,
                                    .build = Build::deferred}),
              kernel.place);
}

LoadedJob load_shared(const JobFile& job, const Device& device) {
  return shaders_and_buffers(job, device, Contents::given);
}

LoadedJob load_job(const JobFile& job, const Device& device, ProgramDesc desc, LoadedJob shared) {
  const std::string label = job.path.filename().string();
  desc.label = label;
  auto program = device.compile(record(job, device, Contents::given, shared), desc);
  if (!program) fail_in_job(job, program.error());
  shared.program = *std::move(program);
  return shared;
}

void read_outputs(const JobFile& job, const LoadedJob& loaded, const Device& device,
                  const std::function<void(JobOutput)>& receive) {
  for (std::size_t index = 0; index < job.buffers.size(); ++index) {
    const JobBuffer& buffer = job.buffers[index];
    if (buffer.role != Role::output) continue;
    std::vector<std::byte> elements(buffer.type.size());
    must(device.read(loaded.buffers[index], elements), buffer.place);
    receive({buffer.name, buffer.type, std::move(elements)});
  }
  for (std::size_t index = 0; index < job.textures.size(); ++index) {
    const JobTexture& texture = job.textures[index];
    if (texture.role != Role::output) continue;
    const ArrayType type = array_type_of(texture.shape);
    std::vector<std::byte> texels(type.size());
    must(device.read(loaded.textures[index], texels), texture.place);
    swap_channel_order(texels, texture.shape.format);
    receive({texture.name, type, std::move(texels), &texture.shape});
  }
}

LoadedJob load_objects(const JobFile& job, const Device& device) {
  LoadedJob loaded = shaders_and_buffers(job, device, Contents::only_given);
  create_objects(job, device, Contents::only_given, loaded);
  return loaded;
}

LoadedJob load_blank(const JobFile& job, const Device& device) {
  return shaders_and_buffers(job, device, Contents::blank);
}

Explanation explain_job(const JobFile& job, const Device& device, Layouts layouts,
                        LoadedJob blank) {
  auto explanation =
      device.explain(record(job, device, Contents::blank, blank), {.layouts = layouts});
  if (!explanation) fail_in_job(job, explanation.error());

  const std::vector<JobPosition> positions = positions_in(job);
  const auto renumber = [&](std::uint32_t& command) {
    command = static_cast<std::uint32_t>(positions[command].command);
  };
  const auto renumber_ends = [&](Explanation::Dependency& dependency) {
    renumber(dependency.earlier);
    renumber(dependency.later);
  };
  std::ranges::for_each(explanation->dependencies, renumber_ends);
  for (Explanation::Level& level : explanation->levels) {
    for (Explanation::Zeroing& zeroing : level.zeroings) renumber(zeroing.command);
    std::ranges::for_each(level.commands, renumber);
    if (auto& barrier = level.barrier) renumber_ends(*barrier);
  }
  return *std::move(explanation);
}

void fail_in_job(const JobFile& job, Error error) {
  // Transients are made with the Program, so their mistakes come with its.
  const auto blame = [&](const auto& resource) {
    if (error.message.starts_with(fmt::format("transient \"{}\": ", resource.name))) {
      throw Failure(error).at(resource.place);
    }
  };
  std::ranges::for_each(job.buffers, blame);
  std::ranges::for_each(job.textures, blame);

  // The library's "command 3" is the job's "commands[3]", or perhaps "commands[1].draws[1]".
  constexpr std::string_view kPrefix = "command ";
  if (std::string& message = error.message; message.starts_with(kPrefix)) {
    const std::vector<JobPosition> positions = positions_in(job);
    std::size_t number = positions.size();
    const char* end =
        std::from_chars(message.data() + kPrefix.size(), std::to_address(message.end()), number)
            .ptr;
    if (number < positions.size()) {
      const auto& [command, draw] = positions[number];
      message.replace(
          0, end - message.data(),
          fmt::format("commands[{}]{}", command, draw ? fmt::format(".draws[{}]", *draw) : ""));
    }
  }
  throw Failure(error).at(job.path.string());
}

}  // namespace halyard::jobs
