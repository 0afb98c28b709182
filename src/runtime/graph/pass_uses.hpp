#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "plan/index_table.hpp"
#include "plan/work.hpp"

namespace halyard::detail {

/// Keeps a pass's uses few, however many draws it has.
///
/// Draws read many small ranges of a few buffers, in any order. The planner is told only the hull
/// of those in each buffer. The exact ranges are kept here, for the host and the other queue.
class PassUses {
 public:
  struct Read {
    std::uint32_t resource = 0;
    std::uint8_t usage = 0;
    std::uint64_t begin = 0;
    std::uint64_t end = 0;
  };

  /// For a new graph.
  void reset();
  /// For a new pass.
  void clear();

  /// Appends a write, or a use of a texture, unless the pass has it already.
  void add(const plan::Use& use, std::vector<plan::Use>& uses);

  [[gnu::always_inline]] void add_buffer_read(std::uint32_t resource, std::uint8_t usage,
                                              std::uint64_t begin, std::uint64_t end) {
    // A buffer is read as storage, uniforms, indirect counts or vertices.
    const std::size_t key = (std::size_t{resource} * 4) + std::min(std::countr_zero(usage), 3);
    if (key >= buffers_.size() || buffers_[key].pass != pass_) start(key, usage);
    Reads& reads = buffers_[key];
    if (begin >= reads.last_begin && end <= reads.last_end) return;
    reads.last_begin = begin;
    reads.last_end = end;
    reads.begin = std::min(reads.begin, begin);
    reads.end = std::max(reads.end, end);
    exact_.emplace_back(resource, usage, begin, end);
  }

  /// For a pass that writes through a table, which `add` never sees.
  void keep_exact() { writes_ = true; }
  /// Appends the pass's reads. They are exact if its shaders write, as the two must not overlap.
  void finish(std::vector<plan::Use>& uses);

  /// The ranges behind every hull in the graph.
  std::span<const Read> exact_reads() const { return exact_; }

 private:
  /// The hull of one buffer's reads for one usage, and the last of them.
  struct Reads {
    std::uint32_t pass = 0;  ///< The rest is stale unless this is `pass_`.
    std::uint8_t usage = 0;
    std::uint64_t begin = UINT64_MAX;
    std::uint64_t end = 0;
    std::uint64_t last_begin = 0;
    std::uint64_t last_end = 0;
  };

  [[gnu::noinline]] void start(std::size_t key, std::uint8_t usage);

  std::uint32_t pass_ = 0;  ///< Counts from 1.
  std::size_t first_read_ = 0;
  bool writes_ = false;
  plan::IndexTable known_;
  std::vector<Reads> buffers_;
  std::vector<std::size_t> started_;  ///< The pass's keys in `buffers_`.
  std::vector<Read> exact_;
};

}  // namespace halyard::detail
