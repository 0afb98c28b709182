#include "job/file/job_file.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "job/file/reader.hpp"
#include "job/formats/texels.hpp"
#include "job/input/failure.hpp"
#include "job/input/spelling.hpp"

namespace halyard::jobs {
namespace {

void replace_input(JobFile& job, std::string_view name, const std::filesystem::path& file) {
  std::vector<std::string_view> inputs;
  const auto replace = [&](auto& resource, const auto& check, const auto& type) {
    if (resource.role == Role::input) inputs.push_back(resource.name);
    if (resource.name != name) return false;
    try {
      if (resource.role != Role::input) throw bad_input(R"(its role is not "input")");
      check(file, type);
    } catch (const Failure& failure) {
      throw failure.at(resource.place);
    }
    resource.file = file;
    return true;
  };
  for (JobBuffer& buffer : job.buffers) {
    if (replace(buffer, check_buffer_file, buffer)) return;
  }
  for (JobTexture& texture : job.textures) {
    if (replace(texture, check_texel_file, texture.shape)) return;
  }
  throw bad_input(unknown_name("input", name, inputs)).at(job.path.string());
}

}  // namespace

void replace_inputs(JobFile& job, std::span<const std::string> assignments) {
  std::set<std::string> replaced;
  for (const std::string& assignment : assignments) {
    try {
      const std::size_t equals = assignment.find('=');
      if (equals == std::string::npos || equals + 1 == assignment.size()) {
        throw bad_input("expected NAME=FILE.npy");
      }
      const std::string name = assignment.substr(0, equals);
      if (!replaced.insert(name).second) throw bad_input(fmt::format("{:?} is given twice", name));
      replace_input(job, name, assignment.substr(equals + 1));
    } catch (const Failure& failure) {
      throw failure.at("--input " + assignment);
    }
  }
}

std::string label_of(const JobFile& job, const JobKernel& kernel) {
  const JobShader& shader = job.shaders[kernel.stage.shader];
  const std::string& entry = kernel.stage.entry->name;
  const auto any_other = [&](bool with_same_entry) {
    return std::ranges::any_of(shader.kernels, [&](std::size_t index) {
      const JobKernel& other = job.kernels[index];
      return &other != &kernel && (other.stage.entry->name == entry) == with_same_entry;
    });
  };
  std::string label = any_other(false) ? shader.name + '.' + entry : shader.name;
  if (!any_other(true)) return label;
  for (const JobConstant& it : kernel.constants) label += fmt::format(" {}={}", it.key, it.number);
  if (kernel.subgroup_size != 0) label += fmt::format(" subgroup_size={}", kernel.subgroup_size);
  return label;
}

std::string label_of(const JobFile& job, const JobPipeline& pipeline) {
  const std::size_t first = pipeline.stages.front().shader, last = pipeline.stages.back().shader;
  return job.shaders[first].name + (first == last ? "" : '+' + job.shaders[last].name);
}

}  // namespace halyard::jobs
