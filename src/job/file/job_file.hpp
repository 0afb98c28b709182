#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "halyard/graph.hpp"
#include "halyard/kernel.hpp"
#include "job/file/packed_shader.hpp"
#include "job/formats/array_type.hpp"
#include "job/formats/integer_bounds.hpp"
#include "job/input/input_file.hpp"

namespace halyard::jobs {

enum class Role : std::uint8_t { fixed, input, output, transient };

struct JobShader {
  std::string name;
  std::string place;  ///< Where it is declared, for messages.
  std::vector<std::filesystem::path> files;
  /// Without the C++ and CUDA kernels among the files, which wait for a device.
  PackedShader packed;
  /// The bundle's, or null if it is a file of its own. Shaders with the same files share them.
  std::shared_ptr<const std::string> bytes;
  std::set<std::size_t>
      kernels;  ///< Those that its dispatches use, as indices of JobFile::kernels.
  /// The entry points that draws use, each with one of its JobFile::pipelines.
  std::map<const EntryPoint*, std::size_t> stages;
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
  std::optional<IntegerBounds> bounds;  ///< With them, its file may have any integer dtype.
  TransientDesc transient;

  bool has_contents() const { return !file.empty() || !data.empty(); }
};

struct JobTexture {
  std::string name;
  std::string place;  ///< Where it is declared, for messages.
  Role role = Role::fixed;
  TextureShape shape;
  TextureUsage usage = TextureUsage::usual;  ///< What the commands make of it.
  std::filesystem::path file;                ///< Its first contents, which are otherwise zeros.
  TransientDesc transient;
};

struct JobSampler {
  Filter filter = Filter::nearest;
  AddressMode address = AddressMode::clamp_to_edge;
  std::optional<Compare> compare;

  bool operator==(const JobSampler&) const = default;
};

struct JobStage {
  std::size_t shader = 0;  ///< Into JobFile::shaders.
  const EntryPoint* entry = nullptr;
  /// If it is given WGSL overrides: its shader as packed with those, which `entry` is then of.
  std::shared_ptr<const JobShader> overridden{};
};
using JobStages = std::span<const JobStage>;

struct JobConstant {
  std::string key;  ///< As it was written: a name, or an id in digits.
  Constant constant;
  double number = 0;  ///< Its value, as an override takes it.
};

JobConstant constant_for(std::string key, Constant constant);

struct JobKernel {
  std::string place;  ///< Of the first command that uses it.
  JobStage stage;
  std::vector<JobConstant> constants;
  std::uint32_t subgroup_size = 0;
};

/// A vertex shader's input, which has a vertex buffer to itself.
struct JobAttribute {
  std::uint32_t location = 0;
  VertexFormat format = VertexFormat::none;
  std::uint32_t stride = 0;
  bool per_instance = false;

  auto operator<=>(const JobAttribute&) const = default;
};

/// The formats of what a pipeline reads and writes.
struct JobLayout {
  std::vector<JobAttribute> attributes;
  std::vector<Format> color;
  Format depth = Format::none;
  std::uint32_t samples = 1;

  auto operator<=>(const JobLayout&) const = default;
};

struct JobState {
  Topology topology = Topology::triangle_list;
  Cull cull = Cull::none;
  FrontFace front_face = FrontFace::ccw;
  Compare depth_compare = Compare::always;
  bool depth_write = false;
  WriteMask write_mask = WriteMask::all;
  BlendFactor blend_src = BlendFactor::one;
  BlendFactor blend_dst = BlendFactor::zero;
  BlendOp blend_op = BlendOp::add;

  auto operator<=>(const JobState&) const = default;
};

struct JobPipeline {
  std::string place;             ///< Of the first draw that uses it.
  std::vector<JobStage> stages;  ///< A vertex shader, and perhaps a fragment shader.
  std::vector<JobConstant> constants;
  JobLayout layout;
  JobState state;
};

/// Inside its buffer.
struct JobRange {
  std::size_t buffer = 0;  ///< Into JobFile::buffers.
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
};

struct JobMemory {
  JobRange range;
  /// The part that the kernel touches, counted from the start of `range`.
  std::uint64_t touched_offset = 0;
  std::uint64_t touched_size = 0;
};

/// One of the two, or both.
struct JobImage {
  std::optional<std::size_t> texture;  ///< Into JobFile::textures.
  std::optional<std::size_t> sampler;  ///< Into JobFile::samplers.
};

using JobBinding = std::variant<std::monostate, JobMemory, JobImage, std::vector<JobImage>>;

struct JobDispatch {
  std::size_t kernel = 0;  ///< Into JobFile::kernels.
  Groups groups;
  std::optional<JobRange> indirect;
  std::vector<JobBinding> bind;  ///< One for each of the entry point's bindings.
  std::vector<std::byte> push;
};

struct JobDraw {
  std::string label;
  std::size_t pipeline = 0;  ///< Into JobFile::pipelines.
  std::uint32_t count = 0;
  std::uint32_t instances = 1;
  std::uint32_t first = 0;
  std::optional<JobRange> indirect;
  std::vector<JobRange> vertices;  ///< One for each of the pipeline's attributes.
  std::optional<JobRange> indices;
  IndexFormat index_format = IndexFormat::uint32;
  std::vector<JobBinding> bind;  ///< As RenderPipeline::bindings.
  std::vector<std::byte> push;
  std::optional<Viewport> viewport;
  std::optional<Scissor> scissor;
  std::array<float, 4> blend_constant{};
};

struct JobColorTarget {
  std::size_t texture = 0;  ///< Into JobFile::textures, as `resolve` and JobRender::depth are.
  std::optional<Color> clear;
  std::optional<std::size_t> resolve;
};

struct JobRender {
  std::vector<JobColorTarget> color;
  std::optional<std::size_t> depth;
  std::optional<float> clear_depth;
  std::vector<JobDraw> draws;
};

struct JobCopy {
  /// A range, or all of one of JobFile::textures.
  using End = std::variant<JobRange, std::size_t>;

  End from;
  End to;
};

struct JobFill {
  JobRange range;
  std::uint32_t value = 0;
};

struct JobCommand {
  std::string label;
  std::variant<JobDispatch, JobRender, JobCopy, JobFill> action;
};

/// A job file with its shaders compiled and every name resolved. No device is involved yet.
struct JobFile {
  std::filesystem::path path;
  std::filesystem::path source_cache;
  std::vector<JobShader> shaders;
  std::vector<JobBuffer> buffers;
  std::vector<JobTexture> textures;
  std::vector<JobKernel> kernels;      ///< No two are equal.
  std::vector<JobPipeline> pipelines;  ///< Likewise.
  std::vector<JobSampler> samplers;    ///< Likewise.
  std::vector<JobCommand> commands;
};

/// Throws a Failure for the first mistake; docs/reference/job-file.md has the rules. `source_cache`
/// may be empty.
JobFile read_job(InputFile file, const std::filesystem::path& source_cache);

/// Whether the key of a constant is an override's name or id.
bool answers_to(const OverrideInfo& info, std::string_view key);

/// The stage with those of the constants set that are its overrides.
JobStage with_overrides(const JobFile& job, const JobStage& stage,
                        std::span<const JobConstant> constants);

/// Its shader's name, with its entry point and constants if that tells it from the job's others.
std::string label_of(const JobFile& job, const JobKernel& kernel);
/// Its shaders' names, such as "cover+paint".
std::string label_of(const JobFile& job, const JobPipeline& pipeline);

/// Each assignment is NAME=FILE, and makes the file the contents of an input, which it has to suit.
void replace_inputs(JobFile& job, std::span<const std::string> assignments);

}  // namespace halyard::jobs
