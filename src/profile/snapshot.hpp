#pragma once

#include <cstdint>
#include <vector>

#include "halyard/device.hpp"

namespace halyard::profile {

/// Copies of what a run may write, from which it is put back. It keeps its memory for the next run.
class Snapshot {
 public:
  explicit Snapshot(Device device) : device_(std::move(device)) {}
  Snapshot(const Snapshot&) = delete;
  Snapshot& operator=(const Snapshot&) = delete;
  /// Restores, for a search that an error or an exception has ended.
  ~Snapshot();

  /// Waits for the copies, so that they are no part of the run's time.
  Result<> take(const WrittenMemory& written);
  /// Does nothing if there is nothing left to put back. It does not wait.
  Result<> restore();

 private:
  /// `rest` is the size of this range and of all that will follow it.
  Result<Range> room_for(std::uint64_t size, std::uint64_t rest);
  /// The copy of the run's texture with that index.
  Result<Texture> room_for(const Texture& texture, std::size_t index);

  Device device_;
  Graph way_back_;
  bool is_taken_ = false;
  std::vector<Buffer> blocks_;
  std::size_t used_blocks_ = 0;
  Range free_;  ///< What is left of the last block in use.
  std::vector<Texture> textures_;
};

}  // namespace halyard::profile
