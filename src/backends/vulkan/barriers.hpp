#pragma once

#include <vulkan/vulkan_core.h>

#include <cstdint>
#include <vector>

#include "halyard/backend.h"

namespace halyard::vulkan {

class View;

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

/// Gives one aspect of a target the layout for HALYARD_TEXTURE_SHADER, or gives it back that for
/// HALYARD_TEXTURE_TARGET.
void change_aspect(const Encoder& encoder, const View& view, std::uint32_t aspect,
                   std::uint32_t to);

}  // namespace halyard::vulkan
