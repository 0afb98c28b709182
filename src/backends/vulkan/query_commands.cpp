#include "backends/vulkan/query_commands.hpp"

#include "backends/vulkan/encoder.hpp"

namespace halyard::vulkan {
namespace {

constexpr VkDeviceSize kResultSize = sizeof(std::uint64_t);

void copy_results(const Encoder& encoder, Queries::Place first, std::uint32_t number,
                  const VkDescriptorBufferInfo& to) {
  encoder.vk.CmdCopyQueryPoolResults(encoder.commands, first.pool, first.index, number, to.buffer,
                                     to.offset, kResultSize,
                                     VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT);
}

/// Calls `visit` with the first query and the length of each run in one pool in which every query
/// `follows` the one before.
template <class Query, class Follows, class Visit>
void for_each_query_run(const std::vector<Query>& all, Follows follows, Visit visit) {
  for (std::size_t first = 0, end = 1; first < all.size(); first = end++) {
    while (end < all.size() && all[end].place.pool == all[first].place.pool &&
           follows(all[end - 1], all[end])) {
      ++end;
    }
    visit(all[first], static_cast<std::uint32_t>(end - first));
  }
}

}  // namespace

void QueryCommands::clear() {
  occlusions_.clear();
  stamps_.clear();
  of_pass_.clear();
  begun_ = ended_ = 0;
}

void QueryCommands::write_timestamp(const Encoder& encoder, const HalyardCommand& command) {
  const Queries::Place place = stamps_.add();
  encoder.vk.CmdResetQueryPool(encoder.commands, place.pool, place.index, 1);
  encoder.vk.CmdWriteTimestamp2(encoder.commands, VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT, place.pool,
                                place.index);
  copy_results(encoder, place, 1, encoder.range(command.ranges.first));
}

void QueryCommands::before_pass(const Encoder& encoder, const HalyardCommand& command) {
  of_pass_.resize(
      abi::Items<HalyardPass>(encoder.graphics.passes)[command.detail].occlusion_queries);
  for (Query& query : of_pass_) query.place = occlusions_.add();
  begun_ = ended_ = 0;
  for_each_query_run(
      of_pass_, [](const Query&, const Query&) { return true; },
      [&](const Query& first, std::uint32_t number) {
        encoder.vk.CmdResetQueryPool(encoder.commands, first.place.pool, first.place.index, number);
      });
}

void QueryCommands::after_pass(const Encoder& encoder) const {
  for_each_query_run(
      of_pass_,
      [](const Query& a, const Query& b) {
        return a.result.buffer == b.result.buffer &&
               a.result.offset + kResultSize == b.result.offset;
      },
      [&](const Query& first, std::uint32_t number) {
        copy_results(encoder, first.place, number, first.result);
      });
}

void QueryCommands::begin_occlusion(const Encoder& encoder, const HalyardCommand& command) {
  Query& query = of_pass_[begun_++];
  query.result = encoder.range(command.ranges.first);
  encoder.vk.CmdBeginQuery(
      encoder.commands, query.place.pool, query.place.index,
      command.detail != 0 ? VkQueryControlFlags{VK_QUERY_CONTROL_PRECISE_BIT} : 0);
}

void QueryCommands::end_occlusion(const Encoder& encoder) {
  const auto [pool, index] = of_pass_[ended_++].place;
  encoder.vk.CmdEndQuery(encoder.commands, pool, index);
}

}  // namespace halyard::vulkan
