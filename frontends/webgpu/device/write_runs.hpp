#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "commands/helpers.hpp"
#include "halyard/graph.hpp"
#include "objects/buffer.hpp"

namespace halyard::webgpu {

/// Joins small writes to one buffer, as a GPU takes microseconds for each copy. Programs make many
/// when they write the uniforms of each draw or dispatch. A *run* is such writes at rising offsets.
/// It becomes one copy if it has no gaps, and one dispatch if it has many.
class WriteRuns {
 public:
  static constexpr std::size_t kLargestWrite = 1024;

  /// Finished runs are added to `graph`.
  WriteRuns(const Context& device, Helpers& helpers, Graph& graph)
      : device_(device), helpers_(helpers), graph_(graph) {}

  /// The buffer must live until its run is finished.
  void add(const Buffer& buffer, std::uint64_t offset, Bytes bytes);
  void finish(const Buffer& buffer);
  void finish_all();

 private:
  struct Piece {
    std::uint64_t begin;
    std::uint64_t end;
  };
  struct Run {
    const Buffer* buffer = nullptr;
    std::vector<Piece> pieces{};
    std::vector<std::byte> bytes{};
  };

  /// A buffer can only have this run, and takes it from any other buffer.
  Run& run_for(const Buffer& buffer) { return runs_[buffer.name.id % runs_.size()]; }
  void finish(Run& run);
  void scatter(const Run& run);

  const Context& device_;
  Helpers& helpers_;
  Graph& graph_;
  std::array<Run, 16> runs_;
  std::vector<std::uint32_t> pairs_;
};

}  // namespace halyard::webgpu
