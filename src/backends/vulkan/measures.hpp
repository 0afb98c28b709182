#pragma once

#include <array>
#include <vector>

#include "backends/vulkan/queries.hpp"
#include "halyard/backend_profiling.h"

namespace halyard::vulkan {

struct Encoder;

/// The timestamps and pipeline statistics of a timed recording.
class Measures {
 public:
  explicit Measures(Device& device);

  void clear();
  // On either side of the plan's command of that index.
  void before(const Encoder& encoder, std::uint32_t index);
  void after(const Encoder& encoder, std::uint32_t index);
  /// After the last command.
  void finish(const Encoder& encoder);

  /// Before each run.
  void reset() const;
  void read(HalyardTimes& times);

 private:
  Queries stamps_;
  /// For dispatches, for passes, and for passes with mesh draws. Vulkan limits what each may count.
  std::array<Queries, 3> counts_;
  std::vector<std::uint8_t> counted_by_;  ///< Which of those, for each in the plan's order.
  Queries::Place counting_;
  std::vector<HalyardPipelineStatistics> statistics_;
};

}  // namespace halyard::vulkan
