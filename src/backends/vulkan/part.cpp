#include "backends/vulkan/part.hpp"

#include <algorithm>

#include "backends/vulkan/encoder.hpp"
#include "backends/vulkan/labels.hpp"
#include "backends/vulkan/passes.hpp"
#include "backends/vulkan/transfers.hpp"

namespace halyard::vulkan {
namespace {

void dispatch(const Encoder& encoder, const HalyardCommand& command) {
  encoder.bind(command, VK_PIPELINE_BIND_POINT_COMPUTE);
  if (command.kind == HALYARD_COMMAND_DISPATCH_INDIRECT) {
    const VkDescriptorBufferInfo counts =
        encoder.range(command.ranges.first + command.ranges.count - 1);
    encoder.vk.CmdDispatchIndirect(encoder.commands, counts.buffer, counts.offset);
  } else {
    encoder.vk.CmdDispatch(encoder.commands, command.groups[0], command.groups[1],
                           command.groups[2]);
  }
  ++encoder.counters.dispatches;
}

/// `flags` are for a command that begins a pass.
void encode(const Encoder& encoder, QueryCommands& queries, const HalyardCommand& command,
            VkRenderingFlags flags) {
  switch (command.kind) {
    case HALYARD_COMMAND_COPY: copy_buffer(encoder, command); break;
    case HALYARD_COMMAND_FILL: fill_buffer(encoder, command); break;
    case HALYARD_COMMAND_BEGIN_PASS:
      queries.before_pass(encoder, command);
      begin_pass(encoder, command, flags);
      break;
    case HALYARD_COMMAND_END_PASS:
      end_pass(encoder, command);
      queries.after_pass(encoder);
      break;
    case HALYARD_COMMAND_DRAW:
    case HALYARD_COMMAND_DRAW_MESH: draw(encoder, command); break;
    case HALYARD_COMMAND_COPY_TO_TEXTURE: copy_to_texture(encoder, command); break;
    case HALYARD_COMMAND_COPY_FROM_TEXTURE: copy_from_texture(encoder, command); break;
    case HALYARD_COMMAND_COPY_TEXTURE: copy_texture(encoder, command); break;
    case HALYARD_COMMAND_RESIZE_TEXTURE: resize_texture(encoder, command); break;
    case HALYARD_COMMAND_CLEAR_TEXTURE: clear_texture(encoder, command); break;
    case HALYARD_COMMAND_BEGIN_OCCLUSION_QUERY: queries.begin_occlusion(encoder, command); break;
    case HALYARD_COMMAND_END_OCCLUSION_QUERY: queries.end_occlusion(encoder); break;
    case HALYARD_COMMAND_TIMESTAMP: queries.write_timestamp(encoder, command); break;
    default: dispatch(encoder, command); break;
  }
}

/// No query can span command buffers.
void check_can_suspend(const HalyardCommand& pass, const QueryCommands& queries, bool timed) {
  if (timed && (pass.measures & HALYARD_MEASURE_STATISTICS) != 0) {
    throw Failure(HALYARD_UNSUPPORTED,
                  "a pass of this many draws spans command buffers on this driver, and so its "
                  "pipeline statistics cannot be counted");
  }
  if (queries.is_in_occlusion()) {
    throw Failure(HALYARD_UNSUPPORTED,
                  "this many draws span command buffers on this driver, which an occlusion query "
                  "cannot; split the query, or raise vm.max_map_count");
  }
}

}  // namespace

Part::Part(Device& device, std::uint32_t queue)
    : own_queries(device),
      device_(device),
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

void Part::begin(const HalyardPlan& plan) const {
  check(device_.vk.ResetCommandPool(device_.handle.get(), pool_.get(), 0), "vkResetCommandPool");
  const VkCommandBufferBeginInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                      .flags = plan.replayed != 0
                                                   ? VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT
                                                   : VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
  check(device_.vk.BeginCommandBuffer(commands_, &info), "vkBeginCommandBuffer");
}

void Part::record(const Source& source, std::uint32_t index, QueryCommands& queries,
                  HalyardCounters& counters) {
  const HalyardPlan& plan = source.plan;
  const HalyardPart& part = source.parts[index];
  const abi::Items<HalyardCommand> commands = plan.commands;
  const bool is_last = index + 1 == source.parts.size();
  const std::uint32_t suspended = is_last ? HALYARD_NO_INDEX : source.parts[index + 1].pass;
  const auto flags_of = [&](std::uint32_t pass) {
    return pass == suspended ? VkRenderingFlags{VK_RENDERING_SUSPENDING_BIT} : 0;
  };

  begin(plan);
  own_queries.clear();
  const Encoder encoder{device_,           device_.vk,        commands_, plan,
                        graphics_of(plan), source.bound_sets, counters};
  Measures* const measures = source.measures;
  const bool labelled = device_.labels_commands && plan.text.count != 0;
  Labels labels(encoder);
  if (index == 0 && plan.handover != nullptr) source.handover.record(encoder, *plan.handover);
  if (part.pass != HALYARD_NO_INDEX) {
    begin_pass(encoder, commands[part.pass], VK_RENDERING_RESUMING_BIT | flags_of(part.pass));
    if (labelled) {
      labels.before(commands[part.pass]);
      labels.after(commands[part.pass]);
    }
  }

  std::uint32_t at = part.commands.first;
  const std::uint32_t end = at + part.commands.count;
  for (const HalyardLevel& level : abi::Items<HalyardLevel>(plan.levels).slice(part.levels)) {
    if (level.commands.first == at) barriers_.before(encoder, level);
    for (const auto last = std::min(end, level.commands.first + level.commands.count); at < last;
         ++at) {
      const HalyardCommand& command = commands[at];
      if (labelled) labels.before(command);
      if (measures != nullptr) measures->before(encoder, at);
      encode(encoder, queries, command, flags_of(at));
      if (measures != nullptr) measures->after(encoder, at);
      if (labelled) labels.after(command);
    }
  }

  // Nothing may be recorded between suspending a pass and resuming it.
  if (labelled && suspended != HALYARD_NO_INDEX) labels.leave_pass();
  labels.at_end();
  if (suspended != HALYARD_NO_INDEX) {
    check_can_suspend(commands[suspended], queries, measures != nullptr);
    suspend_pass(encoder);
  }
  if (is_last && measures != nullptr) measures->finish(encoder);
  if (is_last) barriers_.at_end(encoder);
  check(device_.vk.EndCommandBuffer(commands_), "vkEndCommandBuffer");
}

}  // namespace halyard::vulkan
