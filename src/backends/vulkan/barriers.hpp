#pragma once

#include <vulkan/vulkan_core.h>

#include <vector>

#include "halyard/backend.h"

namespace halyard::vulkan {

struct Encoder;

/// Records barriers, each with its texture transitions in one call. It keeps its memory.
class Barriers {
 public:
  /// The first level needs one only where a layout changes.
  void before(const Encoder& encoder, const HalyardLevel& level);
  /// Orders the queue's later submissions, this one replayed included, and the host's reads.
  void at_end(const Encoder& encoder);

 private:
  void record(const Encoder& encoder, VkMemoryBarrier2 memory, HalyardSpan transitions);

  std::vector<VkImageMemoryBarrier2> images_;
};

}  // namespace halyard::vulkan
