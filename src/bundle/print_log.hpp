#pragma once

#include <cstdint>

#include "halyard/block.hpp"

/// The buffer that a variant with Variant::prints writes to. docs/reference/bundle-format.md
/// specifies it.
namespace halyard::bundle::print_log {

/// The specialisation constants that hold the low and high words of its address.
inline constexpr std::uint32_t kAddressId = 0xFFFE;

/// In words. A record starts within the capacity, and may end beyond it.
inline constexpr std::uint32_t kCapacity = 1 << 20;
inline constexpr std::uint32_t kLargestRecord = 1 << 14;

/// The word that comes before an argument's value.
constexpr std::uint32_t tag_of(ScalarType type, std::uint32_t components) {
  return static_cast<std::uint32_t>(type) | components << 8;
}

}  // namespace halyard::bundle::print_log
