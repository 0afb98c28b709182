#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "job.hpp"
#include "json_node.hpp"

namespace halyard::cli {

/// Turns a job file's JSON into a Job. Each part of the file has a source file of its own.
class JobReader {
 public:
  JobReader(const std::filesystem::path& path, std::filesystem::path source_cache)
      : job_{.path = path, .source_cache = std::move(source_cache)} {}

  Job read(const Node& root) &&;

 private:
  using Names = std::map<std::string, std::size_t, std::less<>>;
  /// The entry point, the bits of each constant that is not at its default, and the subgroup size.
  using KernelKey =
      std::tuple<const EntryPoint*, std::map<std::uint32_t, std::uint64_t>, std::uint32_t>;

  // job.cpp
  std::filesystem::path read_path(const Node& node) const;
  static std::size_t look_up(const Node& name, std::string_view what, const Names& names);
  JobRange read_range(const Node& node) const;
  /// Leaves it to the caller to say which keys the object may have.
  JobRange read_range_keys(const Node& node) const;
  JobCommand read_command(const Node& node);

  // job_shaders.cpp
  JobShader read_shader(const Node& node) const;

  // job_buffers.cpp
  JobBuffer read_buffer(const Node& node) const;

  // job_dispatch.cpp
  JobDispatch read_dispatch(const Node& command);
  std::size_t read_kernel(const Node& command);
  JobBinding read_binding(const Node& node) const;
  std::vector<std::optional<JobBinding>> read_bindings(const Node& command,
                                                       const EntryPoint& entry) const;

  Job job_;
  Names shader_names_;
  Names buffer_names_;
  std::map<KernelKey, std::size_t> kernels_;
};

}  // namespace halyard::cli
