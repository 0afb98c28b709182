#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "halyard/bytes.hpp"
#include "halyard/entry_point.hpp"
#include "halyard/error.hpp"

/// Compiles shader sources into bundles. Link `halyard::compiler`, a separate library that programs
/// with precompiled bundles do not need. Every function is thread-safe.
namespace halyard::compiler {

/// The language of a source file.
enum class Language : std::uint8_t {
  unknown,
  glsl,    ///< `.comp`, `.vert`, `.frag`, `.task` and `.mesh`.
  wgsl,    ///< `.wgsl`.
  spirv,   ///< `.spv`.
  bundle,  ///< `.hyb`. Its entry points are copied unchanged.
  // The next five provide code but no interface. Each kernel becomes a variant of the entry point
  // with the same name, which another source or PackDesc::interfaces must define.
  cpp,            ///< `.cpp`, `.cc` and `.cxx`; see cpu_kernel.h.
  shared_object,  ///< `.so`: compiled C++ kernels.
  cuda,           ///< `.cu`; see cuda_kernel.h.
  ptx,            ///< `.ptx`.
  cubin,          ///< `.cubin`.
  hlsl,           ///< `.hlsl`, compiled by Slang's `slangc`.
  slang,          ///< `.slang`, likewise.
};

/// Whether sources in this language provide kernels without interfaces.
constexpr bool holds_only_kernels(Language language) {
  return language >= Language::cpp && language <= Language::cubin;
}

/// The language for a path's extension, ignoring case.
HALYARD_API Language language_of(const std::filesystem::path& path);

/// A value for a WGSL `override`. All overrides, set or defaulted, are fixed when packing.
struct Override {
  std::string name{};  ///< The override's name or `@id`.
  double value = 0;    ///< For a `bool`, 0 or 1.
};

/// One of a source's entry points.
struct EntryRequest {
  std::string name{};
  std::optional<Stage> stage{};  ///< For an HLSL or Slang function with no `[shader]` attribute.
  std::vector<Override>
      overrides{};  ///< For WGSL. They take precedence over WgslOptions::overrides.
};

/// A source file, on disk or in memory.
struct Source {
  /// The extension selects the language. An entry point called `main` is renamed to the file's
  /// name, up to its first dot.
  std::filesystem::path path{};
  /// The file's contents, for a source that is not on disk.
  std::optional<std::string> contents{};
  /// The entry points to compile from WGSL, HLSL or Slang. Empty means all.
  std::vector<EntryRequest> entry_points{};
};

/// A preprocessor definition.
struct Define {
  std::string name{};
  std::string value{};
};

/// Options for WGSL, which needs a build with the CMake option HALYARD_WGSL.
struct WgslOptions {
  /// Skips a write at an out-of-bounds index. A read gives zero from a runtime-sized array, and the
  /// last element of anything else. Without this, both are undefined behaviour.
  bool bounds_checks = true;
  /// Without this, workgroup memory is uninitialised, as in GLSL.
  bool zero_workgroup_memory = true;
  /// Every WGSL source must declare all of these.
  std::vector<Override> overrides{};
  /// For a caller that passes the same values as KernelDesc::constants, which checks them: a name
  /// that a source does not declare is ignored, and a missing value is not reported until then.
  bool lenient_overrides = false;
  /// Whether the device has capability::robust_buffer_range. If this is known, only the variant
  /// for that kind of device is made, which is faster.
  std::optional<bool> robust_buffer_range{};
  /// Leaves the zeroing of workgroup memory to the driver, which compiles and runs faster. The
  /// shader then needs capability::zeroed_workgroup_memory.
  bool driver_zeroes = false;
};

/// Options for C++ kernels. The compiler is the environment variable CXX, or else `c++` on PATH.
/// Kernels are built as optimised C++20 that runs on any processor of the compiler's architecture.
struct CpuOptions {
  /// Passed after Halyard's flags, so they take precedence. They are trusted, like a command line.
  std::vector<std::string> flags{};
  /// If any are given, the compiled code is not cached.
  std::vector<std::string> link_flags{};
};

/// Options for CUDA kernels, which are compiled by the `nvcc` on PATH.
struct CudaOptions {
  /// One variant each: PTX for "compute_NN", or a cubin for "sm_NN". Empty means "compute_75".
  std::vector<std::string> architectures{};
  std::vector<std::string> flags{};  ///< Trusted, like a command line.
};

/// Code that Halyard cannot parse, such as MSL or DXIL. It becomes a variant named after its file,
/// preferred to variants compiled from sources. It is not checked against the interface.
struct Payload {
  Source source{};       ///< The extension is ignored.
  std::string format{};  ///< Any name but "spirv". Pass SPIR-V as a source, which is validated.
  /// Defaults to the name of `entry_point`, or else to the file's name up to its first dot.
  std::string entry{};
  std::string symbol{};  ///< The entry point's name inside the code; defaults to `entry`.
  std::vector<std::string> capabilities{};
  /// Defines the interface; its variants are ignored. Without it, a source or an earlier payload
  /// must define the entry point.
  std::optional<EntryPoint> entry_point{};
};

/// The inputs and options for `pack`.
struct PackDesc {
  std::vector<Source> sources{};
  /// For GLSL, HLSL, Slang, C++ and CUDA.
  std::vector<Define> defines{};
  /// Searched after the including file's own folder.
  std::vector<std::filesystem::path> include_directories{};
  WgslOptions wgsl{};
  std::vector<Payload> payloads{};
  /// A folder that caches compiled sources across calls and processes, or empty for no cache. A
  /// source is recompiled when it, an included file, an option or a compiler changes.
  std::filesystem::path cache_directory{};
  /// The cache's size limit in bytes. The least recently used entries are removed.
  std::uint64_t cache_size = std::uint64_t{64} << 20;
  CpuOptions cpu{};
  CudaOptions cuda{};
  /// Interfaces for kernels and payloads that no shader describes. Their variants are ignored.
  std::vector<EntryPoint> interfaces{};
  /// Whether to include EntryPoint::timed_variants, also from `.hyb` sources. Without them a bundle
  /// is smaller and packs faster, but a GPU cannot profile it in ProfileMode::overlap.
  bool timed_variants = true;
  /// Adds a "glsl-es" variant to each entry point that lacks one, by translating its SPIR-V with
  /// the `spirv-cross` on PATH.
  bool glsl_es = false;
};

/// An error or a warning about a source.
struct Diagnostic {
  /// An error stops packing.
  enum class Level : std::uint8_t { error, warning };

  Level level{};
  std::filesystem::path file{};  ///< The source or a file that it includes. May be empty.
  std::uint32_t line = 0;        ///< From 1, or zero if it is not known.
  std::uint32_t column = 0;      ///< From 1, or zero if it is not known. WGSL counts bytes.
  std::uint32_t length = 0;      ///< Of the text that it is about, or zero.
  std::string message{};         ///< Without the position.

  bool operator==(const Diagnostic&) const = default;
};

/// Formats it as "file:line:column: message", without the parts that are not known.
HALYARD_API std::string to_string(const Diagnostic& diagnostic);

/// The result of `pack`.
struct Packed {
  /// The bundle, for Bundle::from_bytes or a `.hyb` file. The same input gives the same bytes.
  std::vector<std::byte> bytes{};
  /// Every file that was read, including headers.
  std::vector<std::filesystem::path> dependencies{};
  /// How many of the sources came from the cache.
  std::uint32_t cache_hits = 0;
  /// Why the cache could not be written. Packing succeeds regardless.
  std::optional<Error> cache_error{};
  std::vector<Diagnostic> warnings{};  ///< Also for sources that came from the cache.
};

/// Compiles, validates and reflects the sources into a bundle. Errors name the file and line. If
/// HALYARD_WGSL, slangc, spirv-cross, a C++ compiler or nvcc is needed but missing, the code is
/// ErrorCode::unavailable. Kernels are never loaded or run, but their compilers are not hardened
/// against hostile sources.
///
/// While an external compiler runs, the calling thread blocks SIGINT, SIGTERM and SIGHUP, and
/// forwards the first two to the compiler, so that no temporary files are left behind.
HALYARD_API Result<Packed> pack(const PackDesc& desc);
/// The same, and sets `diagnostics` to the errors and warnings. A failure has at least one error.
HALYARD_API Result<Packed> pack(const PackDesc& desc, std::vector<Diagnostic>& diagnostics);

/// A binding that a WGSL entry point names, even if it never reads or writes it.
struct WgslResource {
  std::string name{};
  std::uint32_t set = 0;
  std::uint32_t binding = 0;
  Access access{};           ///< As it is declared.
  bool is_depth = false;     ///< A depth texture, or a comparison sampler.
  bool is_external = false;  ///< A `texture_external`.
};

/// A vertex shader's output or a fragment shader's input.
struct WgslVarying {
  std::uint32_t location = 0;
  /// Equal numbers mean the same `@interpolate`, with its defaults filled in.
  std::uint32_t interpolation = 0;

  bool operator==(const WgslVarying&) const = default;
};

/// What WebGPU's rules ask about an entry point, and its EntryPoint does not say.
struct WgslEntryPoint {
  std::string name{};
  Stage stage{};
  std::vector<WgslResource> resources{};
  std::vector<WgslVarying> varyings{};
  /// How many inter-stage variables its clip distances, or a fragment's built-in inputs, take up.
  std::uint32_t built_in_varyings = 0;
  /// A bit for each of the first 64 words of its immediate data that is not padding.
  std::uint64_t immediate_words = 0;
  bool writes_sample_mask = false;
};

/// Validates WGSL without compiling it, so overrides need no values and there may be no entry
/// point. It may not use the capabilities in `barred`, of which these count: float16, float64,
/// int64, clip_distance, dual_source_blending, primitive_id and subgroup_basic. `diagnostics` is
/// set as by `pack`.
HALYARD_API Result<std::vector<WgslEntryPoint>> check_wgsl(const Source& source,
                                                           std::span<const std::string_view> barred,
                                                           std::vector<Diagnostic>& diagnostics);

/// Validates a SPIR-V module and wraps it in a bundle. Entry points keep their names. Each has the
/// module as its only variant, with the bindings declared as that entry point uses them.
HALYARD_API Result<std::vector<std::byte>> reflect(Bytes spirv);

}  // namespace halyard::compiler
