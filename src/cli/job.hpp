#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "array_type.hpp"
#include "halyard/bundle.hpp"
#include "halyard/graph.hpp"
#include "halyard/kernel.hpp"

namespace halyard::cli {

enum class Role : std::uint8_t { fixed, input, output, transient };

struct PackedShader {
  Bundle bundle;
  std::size_t sources = 0;  ///< That need compiling.
  std::size_t cache_hits = 0;

  /// Whether it came from the cache of compiled sources.
  bool is_cached() const { return sources > 0 && cache_hits == sources; }
};

struct JobShader {
  std::string name;
  std::string place;  ///< Where it is declared, for messages.
  std::vector<std::filesystem::path> files;
  /// Without the C++ and CUDA kernels among the files, which wait for a device.
  PackedShader packed;
  std::string bytes;                 ///< The bundle's, if there are such kernels to add to it.
  std::vector<std::size_t> kernels;  ///< Those that its dispatches use, as indices of Job::kernels.
};

struct JobBuffer {
  std::string name;
  std::string place;  ///< Where it is declared, for messages.
  Role role = Role::fixed;
  ArrayType type;
  /// Its first contents are this .npy file's, or else `data`, or else zeros. Files are read one at
  /// a time when the job is loaded, so the host never holds them all.
  std::filesystem::path file;
  std::vector<std::byte> data;
};

struct JobKernel {
  std::string place;       ///< Of the first command that uses it.
  std::size_t shader = 0;  ///< Into Job::shaders.
  const EntryPoint* entry = nullptr;
  std::vector<Constant> constants;
  std::uint32_t subgroup_size = 0;
};

/// Not empty, and inside its buffer.
struct JobRange {
  std::size_t buffer = 0;  ///< Into Job::buffers.
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
};

struct JobBinding {
  JobRange range;
  /// The part that the kernel touches, counted from the start of `range`.
  std::uint64_t touched_offset = 0;
  std::uint64_t touched_size = 0;
};

struct JobDispatch {
  std::size_t kernel = 0;  ///< Into Job::kernels.
  Groups groups;
  std::optional<JobRange> indirect;
  std::vector<std::optional<JobBinding>> bind;  ///< One for each of the entry point's bindings.
  std::vector<std::byte> push;
};

struct JobCopy {
  JobRange from;
  JobRange to;
};

struct JobFill {
  JobRange range;
  std::uint32_t value = 0;
};

struct JobCommand {
  std::string label;
  std::variant<JobDispatch, JobCopy, JobFill> action;
};

/// A job file with its shaders compiled and every name resolved. No device is involved yet.
struct Job {
  std::filesystem::path path;
  std::filesystem::path source_cache;
  std::vector<JobShader> shaders;
  std::vector<JobBuffer> buffers;
  std::vector<JobKernel> kernels;  ///< No two are equal.
  std::vector<JobCommand> commands;
};

/// Throws a Failure for the first mistake; docs/job-file.md has the rules. `source_cache` may be
/// empty.
Job read_job(const std::filesystem::path& path, const std::filesystem::path& source_cache);

/// Makes a .npy file the contents of an input, whose dtype and size it must have.
void replace_input(Job& job, std::string_view name, const std::filesystem::path& file);

}  // namespace halyard::cli
