#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

#include <xxhash.h>

#include "halyard/bytes.hpp"

namespace halyard::bundle {

static_assert(std::endian::native == std::endian::little,
              "bundles are little-endian, and their payloads are used in place");

/// The first byte is not ASCII, so that no text file passes for a bundle.
inline constexpr std::array<std::uint8_t, 4> kMagic{0x89, 'H', 'Y', 'B'};
inline constexpr std::uint32_t kVersion = 1;

/// The start of a file. The FlatBuffers body follows it directly.
struct Header {
  std::array<std::uint8_t, 4> magic = kMagic;
  std::uint32_t version = kVersion;
  std::uint64_t body_size = 0;
  std::uint64_t body_checksum = 0;
};
static_assert(sizeof(Header) == 24);

inline std::uint64_t checksum(Bytes body) { return XXH64(body.data(), body.size(), 0); }

}  // namespace halyard::bundle
