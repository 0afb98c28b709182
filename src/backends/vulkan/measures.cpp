#include "backends/vulkan/measures.hpp"

#include "backends/vulkan/encoder.hpp"

namespace halyard::vulkan {
namespace {

struct Statistic {
  VkQueryPipelineStatisticFlags bit;
  std::uint64_t HalyardPipelineStatistics::* field;
};

/// In the order of their bits, which is that of a query's values.
constexpr auto kStatistics = std::to_array<Statistic>({
    {VK_QUERY_PIPELINE_STATISTIC_INPUT_ASSEMBLY_VERTICES_BIT, &HalyardPipelineStatistics::vertices},
    {VK_QUERY_PIPELINE_STATISTIC_INPUT_ASSEMBLY_PRIMITIVES_BIT,
     &HalyardPipelineStatistics::primitives},
    {VK_QUERY_PIPELINE_STATISTIC_VERTEX_SHADER_INVOCATIONS_BIT,
     &HalyardPipelineStatistics::vertex_invocations},
    {VK_QUERY_PIPELINE_STATISTIC_FRAGMENT_SHADER_INVOCATIONS_BIT,
     &HalyardPipelineStatistics::fragment_invocations},
    {VK_QUERY_PIPELINE_STATISTIC_COMPUTE_SHADER_INVOCATIONS_BIT,
     &HalyardPipelineStatistics::compute_invocations},
});

enum Counted : std::uint8_t { kInDispatch, kInPass, kInMeshPass };

/// By Counted.
constexpr std::array<VkQueryPipelineStatisticFlags, 3> kCounted{
    kStatistics[4].bit,
    kStatistics[0].bit | kStatistics[1].bit | kStatistics[2].bit | kStatistics[3].bit,
    kStatistics[3].bit};

Counted counted_from(abi::Items<HalyardCommand> commands, std::uint32_t index) {
  if (commands[index].kind != HALYARD_COMMAND_BEGIN_PASS) return kInDispatch;
  for (; commands[index].kind != HALYARD_COMMAND_END_PASS; ++index) {
    if (commands[index].kind == HALYARD_COMMAND_DRAW_MESH) return kInMeshPass;
  }
  return kInPass;
}

void write_stamp(const Encoder& encoder, Queries& stamps) {
  const auto [pool, index] = stamps.add();
  encoder.vk.CmdWriteTimestamp2(encoder.commands, VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT, pool,
                                index);
}

}  // namespace

Measures::Measures(Device& device)
    : stamps_(device, VK_QUERY_TYPE_TIMESTAMP),
      counts_{Queries(device, VK_QUERY_TYPE_PIPELINE_STATISTICS, kCounted[0]),
              Queries(device, VK_QUERY_TYPE_PIPELINE_STATISTICS, kCounted[1]),
              Queries(device, VK_QUERY_TYPE_PIPELINE_STATISTICS, kCounted[2])} {}

void Measures::clear() {
  stamps_.clear();
  for (Queries& queries : counts_) queries.clear();
  counted_by_.clear();
}

void Measures::before(const Encoder& encoder, std::uint32_t index) {
  const abi::Items<HalyardCommand> commands = encoder.plan.commands;
  const HalyardCommand& command = commands[index];
  if (command.kind == HALYARD_COMMAND_END_PASS) return;
  if ((command.measures & HALYARD_MEASURE_STAMP_BEFORE) != 0) write_stamp(encoder, stamps_);
  if ((command.measures & HALYARD_MEASURE_STATISTICS) != 0) {
    counted_by_.push_back(counted_from(commands, index));
    counting_ = counts_[counted_by_.back()].add();
    encoder.vk.CmdBeginQuery(encoder.commands, counting_.pool, counting_.index, 0);
  }
}

void Measures::after(const Encoder& encoder, std::uint32_t index) {
  const HalyardCommand& command = abi::Items<HalyardCommand>(encoder.plan.commands)[index];
  if (command.kind == HALYARD_COMMAND_BEGIN_PASS) return;
  if ((command.measures & HALYARD_MEASURE_STATISTICS) != 0) {
    encoder.vk.CmdEndQuery(encoder.commands, counting_.pool, counting_.index);
  }
  if ((command.measures & HALYARD_MEASURE_STAMP_AFTER) != 0) write_stamp(encoder, stamps_);
}

void Measures::finish(const Encoder& encoder) {
  stamps_.copy_results(encoder.commands);
  for (Queries& queries : counts_) queries.copy_results(encoder.commands);
}

void Measures::reset() const {
  stamps_.reset();
  for (const Queries& queries : counts_) queries.reset();
}

void Measures::read(HalyardTimes& times) {
  std::array values{counts_[0].read().begin(), counts_[1].read().begin(),
                    counts_[2].read().begin()};
  statistics_.clear();
  for (const std::uint8_t counted : counted_by_) {
    HalyardPipelineStatistics& statistics = statistics_.emplace_back();
    for (const auto& [bit, field] : kStatistics) {
      if ((kCounted[counted] & bit) != 0) statistics.*field = *values[counted]++;
    }
  }
  times.stamps = abi::array_of(stamps_.read());
  times.statistics = abi::array_of(statistics_);
}

}  // namespace halyard::vulkan
