#pragma once

#include <cstdint>
#include <string_view>

#include "halyard/bundle.hpp"
#include "halyard/graph.hpp"

namespace halyard::test {

/// A bundle of the one kernel of that name. Tests get kernels no other way. It is packed on first
/// use from its shader in kernels/ or ../conformance/kernels/, which is embedded in the program.
Bundle bundle_named(std::string_view name);

/// Has bundle_named take its kernels from `all` instead. Call it before any test runs.
void take_kernels_from(Bundle all);

/// The group size of the kernels that work word by word.
inline constexpr std::uint32_t kGroupSize = 64;

/// Enough groups for such a kernel to cover `range`.
inline Groups groups_over(const Range& range) {
  return {static_cast<std::uint32_t>((range.size() / 4 + kGroupSize - 1) / kGroupSize)};
}

/// The push constants of `advance_at`.
struct AddressPush {
  std::uint64_t address = 0;
  std::uint32_t count = 0;
  std::uint32_t salt = 0;
};

}  // namespace halyard::test
