#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "halyard/compiler.hpp"
#include "halyard/device.hpp"

/// Loads a job file, such as an imported model, to run among a program's own commands. Link
/// `halyard::job`.
namespace halyard {

namespace detail {
struct JobImpl;
}

/// A buffer or texture of a job whose role is "input" or "output".
struct JobPort {
  std::string name{};
  /// The NumPy type and the shape of its contents. A texture's shape is (height, width, channels).
  std::string dtype{};
  std::vector<std::uint64_t> shape{};
  std::uint64_t size = 0;                 ///< In bytes.
  std::optional<TextureShape> texture{};  ///< Empty for a buffer.
  TextureUsage usage{};                   ///< What a texture must allow.
  /// The least and the greatest value that an input of integers may hold. The caller must keep to
  /// them, as the job's kernels cannot.
  std::optional<std::array<std::int64_t, 2>> bounds{};
  bool has_default = false;  ///< Whether the job gives it contents.
};

/// The memory for one of a job's inputs or outputs. It may be a Graph's slot or transient.
struct JobArgument {
  std::string_view name{};
  std::variant<Range, TextureView> memory{};
};

/// A job's shaders and fixed buffers and textures, on a device.
class HALYARD_API Job : public detail::Handle<detail::JobImpl> {
 public:
  std::span<const JobPort> inputs() const;                 ///< Buffers first, in the file's order.
  std::span<const JobPort> outputs() const;                ///< Likewise.
  std::span<const compiler::Diagnostic> warnings() const;  ///< From compiling its shaders.

  /// Adds the job's commands to `graph`, and returns how many it added. An input may be left out if
  /// it has a default, and any output may be. The arguments must not overlap an output.
  ///
  /// Each output is first set to its contents in the job, or to zero. What the commands write to
  /// fixed memory, or to an input's default, stays for the next run. On failure, `graph` is
  /// unchanged.
  Result<std::size_t> record(Graph& graph, const std::vector<JobArgument>& arguments) const;
};

/// Options for `load_job`.
struct JobDesc {
  std::filesystem::path cache_directory{};  ///< As in compiler::PackDesc.
};

/// Reads a job file, or the `job.json` in a folder, compiles its shaders and uploads its data.
/// Errors name the file and the place in it. On the CPU and CUDA backends, a job's kernels are
/// native code.
HALYARD_API Result<Job> load_job(const Device& device, const std::filesystem::path& path,
                                 const JobDesc& desc = {});

}  // namespace halyard
