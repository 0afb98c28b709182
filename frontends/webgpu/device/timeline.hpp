#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "commands/texture_work.hpp"
#include "device/write_runs.hpp"
#include "objects/buffer.hpp"
#include "objects/texture.hpp"

namespace halyard::webgpu {

/// Gives a device its work in order. Small writes, and the zeroing of new resources, wait in a
/// graph that goes ahead of the next submission. The queue's lock must be held.
class Timeline {
 public:
  Timeline(const Context& device, Helpers& helpers)
      : device_(device), runs_(device, helpers, writes_) {}

  /// Zeroes a buffer or a texture, if it still needs that.
  void initialise(Resource& resource);
  void write(Buffer& buffer, std::uint64_t offset, Bytes bytes);
  /// `bytes` are as many as the region takes.
  void write(Texture& texture, const CopiedRegion& region, Bytes bytes);

  bool has_waiting(const Resource& resource) const;
  /// Submits the writes that are waiting.
  void flush();
  void submit(const Graph& graph, const std::vector<SlotBinding>& slots);
  void submit(const Program& program, const std::vector<SlotBinding>& slots);

  /// Signals when all that has been submitted is done.
  const Fence& last() const { return last_; }
  /// Gives `last` a number, which counts from 1.
  std::uint64_t number_last();
  Fence numbered(std::uint64_t number) const;

 private:
  /// Anything larger is staged and submitted at once, which saves a copy.
  static constexpr std::size_t kLargestBatched = std::size_t{256} << 10;
  static constexpr std::size_t kMostWaitingBytes = std::size_t{4} << 20;
  static constexpr std::size_t kMostWaitingWrites = 4096;

  void note_write(Resource& resource, std::size_t bytes);
  void forget_writes();

  const Context& device_;
  Graph writes_;
  WriteRuns runs_;
  std::vector<Ref<Resource>> written_;
  std::size_t waiting_bytes_ = 0;
  Fence last_;
  std::array<Fence, 256> numbered_;
  std::uint64_t numbers_ = 0;
};

}  // namespace halyard::webgpu
