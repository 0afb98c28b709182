#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "job/file/job_file.hpp"
#include "job/formats/json_node.hpp"

namespace halyard::jobs {

/// Throws a Failure unless it is a .npy file with a dtype and size that the buffer takes.
void check_buffer_file(const std::filesystem::path& file, const JobBuffer& buffer);

/// Turns a job file's JSON into a Job. Each part of the file has a source file of its own.
class JobReader {
 public:
  JobReader(const std::filesystem::path& path, std::filesystem::path source_cache)
      : job_{.path = path, .source_cache = std::move(source_cache)} {}

  JobFile read(const Node& root) &&;

 private:
  using Names = std::map<std::string, std::size_t, std::less<>>;
  /// The bits of each constant that is not at its default.
  using ChangedConstants = std::map<const ConstantInfo*, std::uint64_t>;
  struct Constants {
    std::vector<JobConstant> values;
    ChangedConstants changed;
  };
  /// It ends with the subgroup size.
  using KernelKey = std::tuple<const EntryPoint*, ChangedConstants, std::uint32_t>;
  /// It starts with the first and last stages.
  using PipelineKey =
      std::tuple<const EntryPoint*, const EntryPoint*, ChangedConstants, JobLayout, JobState>;

  /// A shader, an entry point, and the bits of each constant.
  using OverrideKey =
      std::tuple<std::size_t, const EntryPoint*, std::map<std::string, std::uint64_t>>;

  // reader.cpp
  std::filesystem::path read_path(const Node& node) const;
  /// Before that much is allocated for a command's bindings or push constants.
  void count_arguments(const Node& command, std::uint64_t bytes);
  static std::size_t look_up(const Node& name, std::string_view what, const Names& names);
  std::size_t look_up_buffer(const Node& name) const;
  /// Of a buffer or texture.
  static Role read_role(const Node& node);
  static TransientDesc read_transient(const Node& node, Role role);
  JobRange read_range(const Node& node) const;
  /// Leaves it to the caller to say which keys the object may have.
  JobRange read_range_keys(const Node& node) const;
  JobRange read_indirect(const Node& node) const;
  JobCommand read_command(const Node& node);

  // shaders.cpp
  JobShader read_shader(const Node& node) const;
  /// The entry point of a stage that the names of a shader and, if not null, of an `entry` choose.
  JobStage read_stage(const Node& command, const Node& shader_name, const Node* entry,
                      Stage stage) const;

  // buffers.cpp
  JobBuffer read_buffer(const Node& node) const;
  void read_bounds(const Node& node);
  /// The range's "view", or else its buffer's.
  Dtype dtype_of(const Node& node, const JobRange& range) const;
  /// Refuses a range whose dtype, or "view", is evidently not what `reader` takes it for.
  void check_dtype(const Node& node, const JobRange& range, const Block& block,
                   std::string_view reader) const;

  // textures.cpp
  JobTexture read_texture(const Node& node) const;
  /// The index of the texture of that name, which is given that usage.
  std::size_t use_texture(const Node& name, TextureUsage usage);

  // bindings.cpp
  JobMemory read_memory(const Node& node, const BindingInfo& binding) const;
  JobImage read_image(const Node& node, const BindingInfo& binding);
  JobBinding read_binding(const Node& node, const BindingInfo& binding);
  std::vector<JobBinding> read_bindings(const Node& command, JobStages stages);

  // constants.cpp
  std::vector<std::byte> read_push(const Node& command, JobStages stages);
  /// Stages that are given overrides are replaced, so this comes before any use of their
  /// interfaces.
  Constants read_constants(const Node& command, std::span<JobStage> stages);
  void set_overrides(const Node& command, std::span<const JobConstant> constants, JobStage& stage);

  // copy.cpp
  void note_copied_buffers(const Node& command);
  JobCopy read_copy(const Node& command) const;
  JobFill read_fill(const Node& command) const;

  // dispatch.cpp
  std::size_t read_kernel(const Node& command, JobStage& stage);
  JobDispatch read_dispatch(const Node& command);

  // render.cpp
  std::vector<JobStage> read_stages(const Node& draw) const;
  void read_vertices(const Node& node, JobPipeline& pipeline, JobDraw& draw) const;
  JobDraw read_draw(const Node& node, const JobLayout& targets);
  /// Adds the texture's format to `targets`, and returns its index.
  std::size_t read_target(const Node& node, bool is_depth, JobLayout& targets);
  JobRender read_render(const Node& command);

  JobFile job_;
  Names shader_names_;
  Names buffer_names_;
  Names texture_names_;
  std::set<std::string, std::less<>> copied_;  ///< The names at either end of any copy.
  std::map<KernelKey, std::size_t> kernels_;
  std::map<PipelineKey, std::size_t> pipelines_;
  std::map<OverrideKey, JobStage> overridden_;
  std::uint64_t argument_bytes_ = 0;
};

}  // namespace halyard::jobs
