#pragma once

#include <cstdint>
#include <span>
#include <vector>

/// Int8 matrices in rANS, for shaders/matvec_rans.comp.
///
/// A symbol is two neighbouring weights, which halves the decoder's steps. Probabilities have 12
/// bits, and the 32-bit state is refilled 16 bits at a time. A block holds several rows in streams
/// of 128 weights: with n streams in it, stream s has row s % rows, and of that row's runs of 16
/// weights those numbered (i * n + s) / rows. A stream's first word is its state. The streams are
/// interleaved by words, and padded to the block's longest.
namespace halyard::bench::rans {

inline constexpr std::uint32_t kStreamWeights = 128;
inline constexpr std::uint32_t kSlots = 4096;
/// No stream is longer.
inline constexpr std::uint32_t kStreamWords = 20;

struct Matrix {
  std::vector<std::uint32_t> blocks{};
  std::vector<std::uint32_t> starts{};  ///< Of each block and of the end, in units of 16 bytes.
};

class Encoder {
 public:
  /// For matrices that are parts of `weights`. Throws if they are too varied or too alike.
  explicit Encoder(std::span<const std::int8_t> weights);

  /// For each slot, from the low bits up: the two weights, their frequency, and which of their
  /// slots this is, at eight bits each.
  const std::vector<std::uint32_t>& table() const { return table_; }
  /// Throws if a stream would be too long.
  Matrix encode(std::span<const std::int8_t> weights, std::uint32_t columns,
                std::uint32_t rows_per_block) const;

 private:
  struct Symbol {
    std::uint32_t first_slot = 0;
    std::uint32_t frequency = 0;
  };

  /// Into 16-bit units, the last to be read first.
  void encode_stream(std::span<const std::int8_t> weights, std::size_t stride,
                     std::vector<std::uint16_t>& units) const;

  std::vector<Symbol> symbols_;
  std::vector<std::uint32_t> table_;
};

}  // namespace halyard::bench::rans
