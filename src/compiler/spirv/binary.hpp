#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "halyard/bytes.hpp"
#include "halyard/error.hpp"

namespace halyard::compiler::spirv {

using Words = std::vector<std::uint32_t>;

inline constexpr std::size_t kHeaderWords = 5;

/// A version as a module's header holds it.
constexpr std::uint32_t version(std::uint32_t major, std::uint32_t minor) {
  return major << 16 | minor << 8;
}

/// A module that is valid for Vulkan, in which each decoration has one target.
struct Binary {
  Words words{};
  /// Whether its blocks are valid only under the rules of scalar block layout.
  bool needs_scalar_layout = false;

  std::uint32_t version() const { return words[1]; }
};

/// What an edit makes of a module: a new one, or nothing if it finds nothing to change.
using Edited = Result<std::optional<Binary>>;

/// The words of a SPIR-V file of either byte order. Only its header is checked.
Result<Words> decode(Bytes file);

/// Checks a module for the oldest Vulkan, from 1.2 on, that takes its version. The words are kept
/// as they are, except that decoration groups are written out.
Result<Binary> validate(Words words);

/// Without non-semantic instructions and HLSL's reflection, and the extensions for them.
Result<Binary> strip_non_semantic(const Binary& binary);

}  // namespace halyard::compiler::spirv
