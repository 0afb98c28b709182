#include "backends/vulkan/recording.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "backends/vulkan/device.hpp"
#include "backends/vulkan/kernel.hpp"

namespace halyard::vulkan {
namespace {

struct Scope {
  VkPipelineStageFlags2 stages = 0;
  VkAccessFlags2 reads = 0;
  VkAccessFlags2 writes = 0;
};

/// By the bits of HALYARD_USAGE_*.
constexpr std::array<Scope, 4> kUsages{{
    {VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT, VK_ACCESS_2_SHADER_STORAGE_READ_BIT,
     VK_ACCESS_2_SHADER_STORAGE_WRITE_BIT},
    {VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT, VK_ACCESS_2_UNIFORM_READ_BIT},
    {VK_PIPELINE_STAGE_2_DRAW_INDIRECT_BIT, VK_ACCESS_2_INDIRECT_COMMAND_READ_BIT},
    {VK_PIPELINE_STAGE_2_ALL_TRANSFER_BIT, VK_ACCESS_2_TRANSFER_READ_BIT,
     VK_ACCESS_2_TRANSFER_WRITE_BIT},
}};

constexpr Scope kDevice{VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT, VK_ACCESS_2_MEMORY_READ_BIT,
                        VK_ACCESS_2_MEMORY_WRITE_BIT};
constexpr Scope kDeviceAndHost{kDevice.stages | VK_PIPELINE_STAGE_2_HOST_BIT,
                               kDevice.reads | VK_ACCESS_2_HOST_READ_BIT,
                               kDevice.writes | VK_ACCESS_2_HOST_WRITE_BIT};

Scope scope_of(std::uint32_t usage) {
  Scope scope;
  for (; usage != 0; usage &= usage - 1) {
    const Scope& row = kUsages[std::countr_zero(usage)];
    scope = {scope.stages | row.stages, scope.reads | row.reads, scope.writes | row.writes};
  }
  return scope;
}

/// Writes a plan's commands into a command buffer.
class Encoder {
 public:
  Encoder(Device& device, VkCommandBuffer commands, const HalyardPlan& plan,
          std::span<const VkDescriptorSet> bound_sets, HalyardCounters& counters)
      : device_(device),
        vk_(device.vk),
        commands_(commands),
        plan_(plan),
        bound_sets_(bound_sets),
        counters_(counters) {}

  void encode() {
    for (const HalyardLevel& level : abi::Items<HalyardLevel>(plan_.levels)) {
      if (level.commands.first > 0) {
        barrier(scope_of(level.after), scope_of(level.before));
        ++counters_.barriers;
      }
      for (const auto& command : abi::Items<HalyardCommand>(plan_.commands).slice(level.commands)) {
        switch (command.kind) {
          case HALYARD_COMMAND_COPY: copy(command); break;
          case HALYARD_COMMAND_FILL: fill(command); break;
          default: dispatch(command); break;
        }
      }
    }
    // This orders the queue's later submissions, this one replayed included, and the host's reads.
    barrier(kDevice, kDeviceAndHost);
  }

 private:
  VkDescriptorBufferInfo range(const HalyardCommand& command, std::uint32_t index) const {
    const HalyardRange& range =
        abi::Items<HalyardRange>(plan_.ranges)[command.ranges.first + index];
    return locate(range, abi::Items<HalyardResource>(plan_.resources)[range.resource]);
  }

  void barrier(const Scope& after, const Scope& before) {
    const VkMemoryBarrier2 memory{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER_2,
                                  .srcStageMask = after.stages,
                                  .srcAccessMask = after.writes,
                                  .dstStageMask = before.stages,
                                  .dstAccessMask = before.reads | before.writes};
    const VkDependencyInfo info{.sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO,
                                .memoryBarrierCount = 1,
                                .pMemoryBarriers = &memory};
    vk_.CmdPipelineBarrier2(commands_, &info);
  }

  void bind(const HalyardBind& bind, VkPipelineLayout layout) {
    const std::uint32_t first = abi::Items<std::uint32_t>(plan_.bound_sets)[bind.sets.first];
    const auto* offsets = static_cast<const std::uint32_t*>(plan_.offsets.data);
    vk_.CmdBindDescriptorSets(commands_, VK_PIPELINE_BIND_POINT_COMPUTE, layout,
                              abi::Items<HalyardSet>(plan_.sets)[first].set, bind.sets.count,
                              &bound_sets_[bind.sets.first], bind.offsets.count,
                              offsets + bind.offsets.first);
    ++counters_.set_binds;
  }

  void dispatch(const HalyardCommand& command) {
    const Kernel& kernel = from_abi(abi::Items<HalyardKernel*>(plan_.kernels)[command.kernel]);
    if ((command.changes & HALYARD_CHANGES_KERNEL) != 0) {
      vk_.CmdBindPipeline(commands_, VK_PIPELINE_BIND_POINT_COMPUTE, kernel.pipeline());
      ++counters_.pipeline_binds;
    }
    for (const HalyardBind& sets : abi::Items<HalyardBind>(plan_.binds).slice(command.binds)) {
      bind(sets, kernel.layout());
    }
    if ((command.changes & HALYARD_CHANGES_PUSH) != 0) {
      vk_.CmdPushConstants(commands_, kernel.layout(), VK_SHADER_STAGE_COMPUTE_BIT, 0,
                           command.push.count,
                           &abi::Items<std::byte>(plan_.push)[command.push.first]);
      ++counters_.push_updates;
    }
    if (command.kind == HALYARD_COMMAND_DISPATCH_INDIRECT) {
      const VkDescriptorBufferInfo counts = range(command, command.ranges.count - 1);
      vk_.CmdDispatchIndirect(commands_, counts.buffer, counts.offset);
    } else {
      vk_.CmdDispatch(commands_, command.groups[0], command.groups[1], command.groups[2]);
    }
    ++counters_.dispatches;
  }

  void copy(const HalyardCommand& command) {
    const VkDescriptorBufferInfo from = range(command, 0);
    const VkDescriptorBufferInfo to = range(command, 1);
    const VkBufferCopy region{from.offset, to.offset, from.range};
    vk_.CmdCopyBuffer(commands_, from.buffer, to.buffer, 1, &region);
    ++counters_.copies;
  }

  /// Vulkan fills whole, aligned words only. The bytes on either side of them are copied one by one
  /// from a table of all bytes.
  void fill(const HalyardCommand& command) {
    const auto [buffer, begin, size] = range(command, 0);
    const VkDeviceSize end = begin + size;
    const VkDeviceSize words_begin = std::min((begin + 3) / 4 * 4, end);
    const VkDeviceSize words_end = std::max(end / 4 * 4, words_begin);
    const auto value_from = [&, first = begin](VkDeviceSize offset) {
      return std::rotr(command.fill_value, static_cast<int>((offset - first) % 4 * 8));
    };
    if (words_begin < words_end) {
      vk_.CmdFillBuffer(commands_, buffer, words_begin, words_end - words_begin,
                        value_from(words_begin));
    }

    std::array<VkBufferCopy, 6> bytes{};
    std::uint32_t byte_count = 0;
    for (const auto& [from, to] : {std::pair(begin, words_begin), std::pair(words_end, end)}) {
      for (VkDeviceSize at = from; at < to; ++at)
        bytes[byte_count++] = {value_from(at) & 0xFF, at, 1};
    }
    if (byte_count > 0) {
      vk_.CmdCopyBuffer(commands_, device_.byte_table(counters_), buffer, byte_count, bytes.data());
    }
    ++counters_.fills;
  }

  Device& device_;
  const DeviceFunctions& vk_;
  VkCommandBuffer commands_;
  const HalyardPlan& plan_;
  std::span<const VkDescriptorSet> bound_sets_;
  HalyardCounters& counters_;
};

}  // namespace

Recording::Recording(Device& device, std::uint32_t queue)
    : device_(device),
      pool_(create(device.handle.get(), device.vk.CreateCommandPool, device.vk.DestroyCommandPool,
                   VkCommandPoolCreateInfo{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                           .queueFamilyIndex = device.queues[queue].family()},
                   "vkCreateCommandPool")) {
  const VkCommandBufferAllocateInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                         .commandPool = pool_.get(),
                                         .level = VK_COMMAND_BUFFER_LEVEL_PRIMARY,
                                         .commandBufferCount = 1};
  check(device.vk.AllocateCommandBuffers(device.handle.get(), &info, &commands_),
        "vkAllocateCommandBuffers");
}

void Recording::record(const HalyardPlan& plan, HalyardCounters& counters) {
  const DeviceFunctions& vk = device_.vk;
  check(vk.ResetCommandPool(device_.handle.get(), pool_.get(), 0), "vkResetCommandPool");
  provide_sets(plan, counters);

  const VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                       .flags = plan.replayed != 0
                                                    ? VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT
                                                    : VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
  check(vk.BeginCommandBuffer(commands_, &begin), "vkBeginCommandBuffer");
  Encoder(device_, commands_, plan, bound_sets_, counters).encode();
  check(vk.EndCommandBuffer(commands_), "vkEndCommandBuffer");
}

void Recording::rebind(const HalyardRebindDesc& desc, HalyardCounters& counters) {
  const HalyardPlan& plan = *desc.plan;
  const abi::Items<HalyardDescriptor> descriptors = plan.descriptors;
  for (const std::uint32_t set : abi::Items<std::uint32_t>(desc.sets)) {
    own_sets_[set].rewrite_late(
        descriptors.slice(abi::Items<HalyardSet>(plan.sets)[set].descriptors), plan.resources,
        counters);
  }
}

void Recording::provide_sets(const HalyardPlan& plan, HalyardCounters& counters) {
  const abi::Items<HalyardSet> sets = plan.sets;
  own_sets_.clear();
  for (const HalyardSet& set : sets) {
    if (set.group != HALYARD_NO_INDEX) {
      own_sets_.emplace_back();
      continue;
    }
    Layout& layout = from_abi(abi::Items<HalyardLayout*>(plan.layouts)[set.layout]);
    const auto descriptors = abi::Items<HalyardDescriptor>(plan.descriptors).slice(set.descriptors);
    own_sets_.emplace_back(layout.set(set.set), descriptors, plan.resources, counters);
  }

  bound_sets_.clear();
  for (const std::uint32_t index : abi::Items<std::uint32_t>(plan.bound_sets)) {
    const std::uint32_t group = sets[index].group;
    const Set& set = group == HALYARD_NO_INDEX
                         ? own_sets_[index]
                         : from_abi(abi::Items<HalyardGroup*>(plan.groups)[group]);
    bound_sets_.push_back(set.handle());
  }
}

}  // namespace halyard::vulkan
