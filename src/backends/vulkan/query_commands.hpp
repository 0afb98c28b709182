#pragma once

#include <vector>

#include "backends/vulkan/queries.hpp"
#include "halyard/backend_graphics.h"

namespace halyard::vulkan {

struct Encoder;

/// The occlusion queries and timestamps among a recording's commands. The command buffer resets
/// them and copies their results itself, so that it can be submitted again while it is running.
class QueryCommands {
 public:
  explicit QueryCommands(Device& device)
      : occlusions_(device, VK_QUERY_TYPE_OCCLUSION), stamps_(device, VK_QUERY_TYPE_TIMESTAMP) {}

  void clear();
  void write_timestamp(const Encoder& encoder, const HalyardCommand& command);

  // Resetting and copying are not allowed while rendering, so these two go around a pass.
  void before_pass(const Encoder& encoder, const HalyardCommand& command);
  void after_pass(const Encoder& encoder) const;
  void begin_occlusion(const Encoder& encoder, const HalyardCommand& command);
  void end_occlusion(const Encoder& encoder);
  bool is_in_occlusion() const { return begun_ > ended_; }

 private:
  struct Query {
    Queries::Place place;
    VkDescriptorBufferInfo result{};
  };

  Queries occlusions_;
  Queries stamps_;
  std::vector<Query> of_pass_;
  std::size_t begun_ = 0;
  std::size_t ended_ = 0;
};

}  // namespace halyard::vulkan
