#pragma once

#include <memory>
#include <span>
#include <vector>

#include "backends/vulkan/buffer.hpp"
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
  Queries(Device& device, VkQueryType type, VkQueryPipelineStatisticFlags counts = 0)
      : device_(device), type_(type), counts_(counts) {}

  void clear();
  Place add();
  /// After the last query, outside any pass. Lavapipe's vkGetQueryPoolResults waits for all work on
  /// the device, later submissions too. There, this has the device copy the results instead.
  void copy_results(VkCommandBuffer commands);
  /// Before each run. It is done on the host, as a queue that only transfers cannot do it.
  void reset() const;
  /// After a run: the values of each query in turn.
  std::span<const std::uint64_t> read();

 private:
  struct Pool {
    Owner<VkQueryPool> handle;
    std::uint32_t size = 0;
    std::uint32_t used = 0;
    std::unique_ptr<Buffer> results{};  ///< If they are copied.
  };

  /// The values of one query.
  std::size_t stride() const;

  Device& device_;
  VkQueryType type_;
  VkQueryPipelineStatisticFlags counts_;
  std::vector<Pool> pools_;
  std::size_t in_use_ = 0;  ///< The pools that have any queries.
  std::vector<std::uint64_t> values_;
};

}  // namespace halyard::vulkan
