#include "backends/vulkan/queries.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "backends/vulkan/device.hpp"

namespace halyard::vulkan {
namespace {

constexpr std::uint32_t kFirstQueries = 64;
/// Metal's limit on a buffer of timestamps.
constexpr std::uint32_t kMostQueries = 4096;
/// Even when the run is over, a driver may still be handing its results to the host.
constexpr VkQueryResultFlags kWhole = VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT;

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

std::size_t Queries::stride() const { return std::max(std::popcount(counts_), 1); }

void Queries::copy_results(VkCommandBuffer commands) {
  if (device_.adapter.support.properties.v12.driverID != VK_DRIVER_ID_MESA_LLVMPIPE) return;
  const std::size_t bytes = stride() * sizeof(std::uint64_t);
  for (Pool& pool : std::span(pools_).first(in_use_)) {
    if (!pool.results) {
      pool.results = std::make_unique<Buffer>(
          device_, HalyardBufferDesc{.struct_size = sizeof(HalyardBufferDesc),
                                     .intent = HALYARD_INTENT_READ_BACK,
                                     .label = "query results",
                                     .size = pool.size * bytes});
    }
    device_.vk.CmdCopyQueryPoolResults(commands, pool.handle.get(), 0, pool.used,
                                       pool.results->handle(), 0, bytes, kWhole);
  }
}

void Queries::reset() const {
  for (const Pool& pool : std::span(pools_).first(in_use_)) {
    device_.vk.ResetQueryPool(device_.handle.get(), pool.handle.get(), 0, pool.used);
  }
}

std::span<const std::uint64_t> Queries::read() {
  const std::size_t bytes = stride() * sizeof(std::uint64_t);
  values_.clear();
  for (const Pool& pool : std::span(pools_).first(in_use_)) {
    const std::size_t first = values_.size();
    values_.resize(first + (pool.used * stride()));
    if (pool.results) {
      std::memcpy(&values_[first], pool.results->mapped(), pool.used * bytes);
      continue;
    }
    check(device_.vk.GetQueryPoolResults(device_.handle.get(), pool.handle.get(), 0, pool.used,
                                         pool.used * bytes, &values_[first], bytes, kWhole),
          "vkGetQueryPoolResults");
  }
  return values_;
}

}  // namespace halyard::vulkan
