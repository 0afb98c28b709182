#pragma once

#include <cstddef>
#include <cstdint>

/// What the command refuses to read, so that no file can take all the time or memory there is.
/// docs/reference/job-file.md lists them.
namespace halyard::jobs {

// Of a job or interface file.
inline constexpr std::uint64_t kMaxJsonSize = 64 << 20;
inline constexpr std::size_t kMaxJsonDepth = 64;
inline constexpr std::size_t kMaxJsonValues = 1 << 22;
inline constexpr std::size_t kMaxJsonControls = 1 << 23;  ///< Line ends and tabs.
inline constexpr std::size_t kMaxJsonString = 4096;

// Of a job.
inline constexpr std::size_t kMaxCommands = 1 << 18;   ///< With their draws.
inline constexpr std::size_t kMaxResources = 1 << 18;  ///< Buffers and textures together.
inline constexpr std::size_t kMaxShaders = 1 << 14;
/// The bindings and push constants of all commands, whose size is the shaders' to say.
inline constexpr std::uint64_t kMaxArgumentBytes = 512 << 20;

// Of other files. An array's own size is for the device to accept, before it is read.
inline constexpr std::size_t kMaxNpyHeader = 64 << 10;
inline constexpr std::size_t kMaxDimensions = 64;  ///< NumPy's limit.
inline constexpr std::uint64_t kMaxPngPixels = 1 << 30;
inline constexpr std::uint64_t kMaxInspectedSize = 1 << 30;

}  // namespace halyard::jobs
