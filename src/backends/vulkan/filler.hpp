#pragma once

#include <memory>

#include "backends/vulkan/sampler.hpp"
#include "backends/vulkan/texture.hpp"

namespace halyard::vulkan {

/// What a set's padding holds in place of a sampler, with or without an image. No shader reads it.
///
/// Vulkan lets padding stay unwritten, but the lavapipe of Mesa 22.3 follows each such descriptor's
/// sampler when the set is bound, and crashes.
class Filler {
 public:
  /// Null for a driver that needs none.
  static std::unique_ptr<Filler> create_if_needed(const Device& device);
  explicit Filler(const Device& device);

  HalyardImage image() {
    return {reinterpret_cast<HalyardView*>(&view_), reinterpret_cast<HalyardSampler*>(&sampler_)};
  }

 private:
  Texture texture_;
  View view_;
  Sampler sampler_;
};

}  // namespace halyard::vulkan
