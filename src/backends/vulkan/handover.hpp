#pragma once

#include <vulkan/vulkan_core.h>

#include <span>
#include <vector>

#include "halyard/backend_interop.h"

namespace halyard::vulkan {

struct Encoder;

/// A recording's part in passing the turn between Halyard and an application. It keeps its memory.
class Handover {
 public:
  void clear() { semaphores_.clear(); }
  /// Records the changes of layout, and notes the semaphores for the submission.
  void record(const Encoder& encoder, const HalyardHandover& handover);

  /// Whether the semaphores are to be waited for, rather than signalled.
  bool enters() const { return enters_; }
  std::span<const HalyardSemaphore> semaphores() const { return semaphores_; }

 private:
  bool enters_ = false;
  std::vector<HalyardSemaphore> semaphores_;
  std::vector<VkImageMemoryBarrier2> images_;
};

}  // namespace halyard::vulkan
