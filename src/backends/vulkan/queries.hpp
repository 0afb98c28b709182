#pragma once

#include <span>
#include <vector>

#include "backends/vulkan/objects.hpp"
#include "backends/vulkan/owner.hpp"

namespace halyard::vulkan {

/// Any number of queries of one kind, in pools that it adds as needed and keeps.
class Queries {
 public:
  struct Place {
    VkQueryPool pool = VK_NULL_HANDLE;
    std::uint32_t index = 0;
  };

  /// `counts` are for pipeline statistics.
  Queries(const Device& device, VkQueryType type, VkQueryPipelineStatisticFlags counts = 0)
      : device_(device), type_(type), counts_(counts) {}

  void clear();
  Place add();
  /// Before each run. It is done on the host, as a queue that only transfers cannot do it.
  void reset() const;
  /// After a run: the values of each query in turn.
  std::span<const std::uint64_t> read();

 private:
  struct Pool {
    Owner<VkQueryPool> handle;
    std::uint32_t size = 0;
    std::uint32_t used = 0;
  };

  const Device& device_;
  VkQueryType type_;
  VkQueryPipelineStatisticFlags counts_;
  std::vector<Pool> pools_;
  std::size_t in_use_ = 0;  ///< The pools that have any queries.
  std::vector<std::uint64_t> values_;
};

}  // namespace halyard::vulkan
