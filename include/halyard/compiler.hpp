#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "halyard/bytes.hpp"
#include "halyard/entry_point.hpp"
#include "halyard/error.hpp"

/// Shader sources to bundles. This is a library of its own, `halyard::compiler`: a program that
/// ships bundles does not link it. Any thread may call it.
namespace halyard::compiler {

enum class Language : std::uint8_t {
  unknown,
  glsl,    ///< `.comp`, `.vert`, `.frag`, `.task` and `.mesh`.
  wgsl,    ///< `.wgsl`.
  spirv,   ///< `.spv`.
  bundle,  ///< `.hyb`. Its entry points are taken as they are.
  // The rest hold kernels and no interfaces. Each kernel becomes a variant of the entry point of
  // its name, which another source or PackDesc::interfaces has to define.
  cpp,            ///< `.cpp`, `.cc` and `.cxx`; see cpu_kernel.h.
  shared_object,  ///< `.so`: the same, compiled.
  cuda,           ///< `.cu`; see cuda_kernel.h.
  ptx,            ///< `.ptx`.
  cubin,          ///< `.cubin`.
};

constexpr bool holds_only_kernels(Language language) { return language >= Language::cpp; }

/// By the ending, in either case.
HALYARD_API Language language_of(const std::filesystem::path& path);

struct Source {
  /// The ending gives the language. An entry point called `main` takes the file's name up to its
  /// first dot.
  std::filesystem::path path{};
  /// The file's contents, for a source that is not on disk.
  std::optional<std::string> contents{};
};

struct Define {
  std::string name{};
  std::string value{};
};

/// A value for a WGSL `override`. It is fixed in the bundle, as are the defaults of the others.
struct Override {
  std::string name{};  ///< Or its `@id`.
  double value = 0;    ///< For a `bool`, 0 or 1.
};

/// WGSL is compiled by the `naga` program, which has to be on PATH.
struct WgslOptions {
  /// Clamps every index into its array. Without this, a stray index is undefined behaviour.
  bool bounds_checks = true;
  /// Without this, workgroup memory starts with any contents, as it does in GLSL.
  bool zero_workgroup_memory = true;
  /// Every WGSL source has to declare all of them.
  std::vector<Override> overrides{};
};

/// C++ is compiled by the program in the environment variable CXX, or else by `c++` on PATH: as
/// optimised C++20, for every processor of the compiler's architecture.
struct CpuOptions {
  /// They follow Halyard's own, and so override them. They are trusted, as a command line is.
  std::vector<std::string> flags{};
  /// With any of these, the code is not cached.
  std::vector<std::string> link_flags{};
};

/// CUDA is compiled by the `nvcc` on PATH.
struct CudaOptions {
  /// Each gives a variant: "compute_NN" as PTX, and "sm_NN" as a cubin. Empty for "compute_75".
  std::vector<std::string> architectures{};
  std::vector<std::string> flags{};  ///< Trusted likewise.
};

/// Code that Halyard cannot read, such as MSL or DXIL. It becomes a variant named after its file,
/// and is preferred to those from sources. Nothing checks that it has the entry point's interface.
struct Payload {
  Source source{};       ///< Its ending means nothing.
  std::string format{};  ///< Any name but "spirv": SPIR-V is a source, and is validated.
  /// Defaults to the name of `entry_point`, or else to the file's name up to its first dot.
  std::string entry{};
  std::string symbol{};  ///< The entry point's name inside the code; defaults to `entry`.
  std::vector<std::string> capabilities{};
  /// Defines the entry point, which a source or an earlier payload must do otherwise. Its variants
  /// are ignored.
  std::optional<EntryPoint> entry_point{};
};

struct PackDesc {
  std::vector<Source> sources{};
  /// For GLSL, C++ and CUDA.
  std::vector<Define> defines{};
  /// Searched after the including file's own folder.
  std::vector<std::filesystem::path> include_directories{};
  WgslOptions wgsl{};
  std::vector<Payload> payloads{};
  /// Where compiled sources are kept for later calls and processes; empty for nowhere. A source is
  /// compiled again when it, an include, an option or a compiler has changed.
  std::filesystem::path cache_directory{};
  /// In bytes. Past that, the least recently used are removed.
  std::uint64_t cache_size = std::uint64_t{64} << 20;
  CpuOptions cpu{};
  CudaOptions cuda{};
  /// Entry points for kernels and payloads that no shader describes. Their variants are ignored.
  std::vector<EntryPoint> interfaces{};
  /// Without EntryPoint::timed_variants a bundle is smaller and packs sooner, but a GPU cannot
  /// profile its kernels in ProfileMode::overlap. Those of a `.hyb` source are left out too.
  bool timed_variants = true;
  /// Derives a "glsl-es" variant from the SPIR-V of each entry point that has none, by the
  /// `spirv-cross` on PATH.
  bool glsl_es = false;
};

struct Packed {
  /// The bundle, for Bundle::from_bytes or a `.hyb` file. Equal input gives equal bytes.
  std::vector<std::byte> bytes{};
  /// Every file that was read, includes too.
  std::vector<std::filesystem::path> dependencies{};
  /// How many of the sources came from the cache.
  std::uint32_t cache_hits = 0;
  /// Why the cache could not be written, which does not stop the packing.
  std::optional<Error> cache_error{};
};

/// Compiles, validates and reflects the sources. An error names the file and the line, and is
/// ErrorCode::unavailable if naga, spirv-cross, a C++ compiler or nvcc is needed and missing.
/// Kernels are never loaded or run, but their compilers are not hardened against hostile sources.
///
/// While another program compiles, the calling thread holds back SIGINT, SIGTERM and SIGHUP, and
/// passes the first two on to it, so that no temporary file is left.
HALYARD_API Result<Packed> pack(const PackDesc& desc);

/// Validates a SPIR-V module, and returns a bundle that describes it as it is: entry points keep
/// their own names, and each has the module as its only variant, with its bindings declared as it
/// uses them.
HALYARD_API Result<std::vector<std::byte>> reflect(Bytes spirv);

}  // namespace halyard::compiler
