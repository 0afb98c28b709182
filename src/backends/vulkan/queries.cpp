#include "backends/vulkan/queries.hpp"

#include <algorithm>
#include <bit>

#include "backends/vulkan/device.hpp"

namespace halyard::vulkan {
namespace {

constexpr std::uint32_t kFirstQueries = 64;
/// Metal's limit on a buffer of timestamps.
constexpr std::uint32_t kMostQueries = 4096;

}  // namespace

void Queries::clear() { in_use_ = 0; }

Queries::Place Queries::add() {
  if (in_use_ == 0 || pools_[in_use_ - 1].used == pools_[in_use_ - 1].size) {
    if (in_use_ == pools_.size()) {
      const VkQueryPoolCreateInfo info{
          .sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
          .queryType = type_,
          .queryCount =
              pools_.empty() ? kFirstQueries : std::min(4 * pools_.back().size, kMostQueries),
          .pipelineStatistics = counts_};
      pools_.push_back({create(device_.handle.get(), device_.vk.CreateQueryPool,
                               device_.vk.DestroyQueryPool, info, "vkCreateQueryPool"),
                        info.queryCount});
    }
    pools_[in_use_++].used = 0;
  }
  Pool& pool = pools_[in_use_ - 1];
  return {pool.handle.get(), pool.used++};
}

void Queries::reset() const {
  for (const Pool& pool : std::span(pools_).first(in_use_)) {
    device_.vk.ResetQueryPool(device_.handle.get(), pool.handle.get(), 0, pool.used);
  }
}

std::span<const std::uint64_t> Queries::read() {
  const std::size_t each = std::max(std::popcount(counts_), 1);
  const std::size_t stride = each * sizeof(std::uint64_t);
  values_.clear();
  for (const Pool& pool : std::span(pools_).first(in_use_)) {
    const std::size_t first = values_.size();
    values_.resize(first + (pool.used * each));
    // The run is over, but a driver may still be handing its results to the host.
    check(device_.vk.GetQueryPoolResults(device_.handle.get(), pool.handle.get(), 0, pool.used,
                                         pool.used * stride, &values_[first], stride,
                                         VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT),
          "vkGetQueryPoolResults");
  }
  return values_;
}

}  // namespace halyard::vulkan
