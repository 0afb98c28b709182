#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "halyard/entry_point.hpp"

/// How much a bundle may hold, which is far more than any device can use.
/// docs/reference/bundle-format.md lists the same.
namespace halyard::bundle {

inline constexpr std::uint64_t kMaxFileSize = std::uint64_t{1} << 30;
/// What the entry points take once they are read, apart from their code. The file's size does not
/// bound that, as any number of its tables can refer to one list or string.
inline constexpr std::uint64_t kMaxInterfaceSize = std::uint64_t{64} << 20;
inline constexpr std::uint32_t kMaxPushSize = 65536;
/// That packing lists for one declaration of a buffer.
inline constexpr std::size_t kMaxBlockFields = 4096;
/// Of inputs, and of outputs.
inline constexpr std::size_t kMaxVaryings = 1024;

/// Describes the first of their counts that is over its limit.
std::optional<std::string> find_excess(std::span<const EntryPoint> entry_points);

}  // namespace halyard::bundle
