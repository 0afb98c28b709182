#include "workloads/rans.hpp"

#include <algorithm>
#include <cmath>
#include <queue>
#include <stdexcept>
#include <utility>

namespace halyard::bench::rans {
namespace {

constexpr std::uint32_t kSymbols = 1U << 16;
constexpr std::uint32_t kLowestState = 1U << 16;
constexpr std::uint32_t kMostFrequent = 255;
constexpr std::size_t kRun = 16;

std::uint32_t symbol_at(std::span<const std::int8_t> weights, std::size_t i) {
  return static_cast<std::uint8_t>(weights[i]) | static_cast<std::uint8_t>(weights[i + 1]) << 8;
}

/// Each symbol that occurs gets a slot, and each further slot goes where it saves the most bits.
std::vector<std::uint32_t> share_slots(std::span<const std::uint64_t> counts) {
  std::vector<std::uint32_t> frequencies(kSymbols);
  std::priority_queue<std::pair<double, std::uint32_t>> savings;
  std::uint32_t given = 0;
  const auto give = [&](std::uint32_t symbol) {
    if (++given > kSlots) throw std::runtime_error("rANS: too many different pairs of weights");
    const std::uint32_t frequency = ++frequencies[symbol];
    if (frequency == kMostFrequent) return;
    savings.emplace(static_cast<double>(counts[symbol]) * std::log1p(1.0 / frequency), symbol);
  };
  for (std::uint32_t symbol = 0; symbol < kSymbols; ++symbol) {
    if (counts[symbol] != 0) give(symbol);
  }
  while (given < kSlots) {
    if (savings.empty()) throw std::runtime_error("rANS: too few different pairs of weights");
    const std::uint32_t symbol = savings.top().second;
    savings.pop();
    give(symbol);
  }
  return frequencies;
}

}  // namespace

Encoder::Encoder(std::span<const std::int8_t> weights) {
  std::vector<std::uint64_t> counts(kSymbols);
  for (std::size_t i = 0; i < weights.size(); i += 2) ++counts[symbol_at(weights, i)];
  for (const std::uint32_t frequency : share_slots(counts)) {
    const auto symbol = static_cast<std::uint32_t>(symbols_.size());
    symbols_.push_back({static_cast<std::uint32_t>(table_.size()), frequency});
    for (std::uint32_t i = 0; i < frequency; ++i)
      table_.push_back(symbol | frequency << 16 | i << 24);
  }
}

void Encoder::encode_stream(std::span<const std::int8_t> weights, std::size_t stride,
                            std::vector<std::uint16_t>& units) const {
  units.clear();
  std::uint32_t state = kLowestState;
  const auto emit = [&] {
    units.push_back(static_cast<std::uint16_t>(state));
    state >>= 16;
  };
  for (std::size_t end = kStreamWeights; end > 0; end -= 2) {
    const std::size_t i = end - 2;
    const auto [first_slot, frequency] = symbols_[symbol_at(weights, i / kRun * stride + i % kRun)];
    if (state >= frequency * (kLowestState / kSlots << 16)) emit();
    state = state / frequency * kSlots + state % frequency + first_slot;
  }
  units.push_back(static_cast<std::uint16_t>(state >> 16));
  emit();
  // The decoder looks one unit ahead.
  if (units.size() / 2 >= kStreamWords) throw std::runtime_error("rANS: a stream is too long");
}

Matrix Encoder::encode(std::span<const std::int8_t> weights, std::uint32_t columns,
                       std::uint32_t rows_per_block) const {
  const std::size_t streams_per_row = columns / kStreamWeights;
  const std::size_t streams = streams_per_row * rows_per_block;
  Matrix matrix{.starts = {0}};
  std::vector<std::uint16_t> units;
  for (; !weights.empty(); weights = weights.subspan(streams * kStreamWeights)) {
    const std::size_t start = matrix.blocks.size();
    for (std::size_t stream = 0; stream < streams; ++stream) {
      const std::size_t first = stream % rows_per_block * columns + stream / rows_per_block * kRun;
      encode_stream(weights.subspan(first), streams_per_row * kRun, units);
      const std::size_t end = start + (units.size() + 1) / 2 * streams;
      matrix.blocks.resize(std::max(matrix.blocks.size(), end));
      for (std::size_t i = 0; i < units.size(); ++i) {
        const std::uint32_t unit = units[units.size() - 1 - i];
        matrix.blocks[start + i / 2 * streams + stream] |= unit << i % 2 * 16;
      }
    }
    matrix.starts.push_back(static_cast<std::uint32_t>(matrix.blocks.size() / 4));
  }
  return matrix;
}

}  // namespace halyard::bench::rans
