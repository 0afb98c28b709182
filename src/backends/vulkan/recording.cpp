#include "backends/vulkan/recording.hpp"

#include "backends/vulkan/encoder.hpp"
#include "backends/vulkan/labels.hpp"
#include "backends/vulkan/passes.hpp"
#include "backends/vulkan/texture.hpp"
#include "backends/vulkan/transfers.hpp"

namespace halyard::vulkan {
namespace {

constexpr HalyardGraphicsPlan kNoGraphics{};

const HalyardGraphicsPlan& graphics_of(const HalyardPlan& plan) {
  return plan.graphics != nullptr ? *plan.graphics : kNoGraphics;
}

SetContents contents_of(const HalyardPlan& plan, const HalyardSet& set) {
  return {abi::Items<HalyardDescriptor>(plan.descriptors).slice(set.descriptors), plan.resources,
          graphics_of(plan).images, plan.replayed == 0};
}

void find_arrivals(const HalyardPlan& plan, std::vector<Arrival*>& arrivals) {
  arrivals.clear();
  if (plan.graphics == nullptr) return;
  for (const HalyardResource& resource : abi::Items<HalyardResource>(plan.resources)) {
    Arrival* arrival = resource.texture != nullptr ? from_abi(resource.texture).arrival() : nullptr;
    if (arrival != nullptr) arrivals.push_back(arrival);
  }
}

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

void encode(const Encoder& encoder, QueryCommands& queries, const HalyardCommand& command) {
  switch (command.kind) {
    case HALYARD_COMMAND_COPY: copy_buffer(encoder, command); break;
    case HALYARD_COMMAND_FILL: fill_buffer(encoder, command); break;
    case HALYARD_COMMAND_BEGIN_PASS:
      queries.before_pass(encoder, command);
      begin_pass(encoder, command);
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

bool starts_part(const HalyardCommand& command) {
  return (command.changes & HALYARD_CHANGES_ALL) != 0;
}

/// Whether the plan has several parts. Throws if one would make the driver take too many sets.
bool check_parts(const HalyardPlan& plan, const SetLimits& limits) {
  bool has_parts = false;
  std::uint32_t temporary = 0;
  for (const HalyardCommand& command : abi::Items<HalyardCommand>(plan.commands)) {
    has_parts |= starts_part(command);
    if (starts_part(command)) temporary = 0;
    for (const HalyardBind& bind : abi::Items<HalyardBind>(plan.binds).slice(command.binds)) {
      if (bind.offsets.count == 0 || ++temporary <= limits.temporary) continue;
      throw Failure(HALYARD_LIMIT_EXCEEDED,
                    "the driver maps memory for each bind with dynamic offsets, and the system's "
                    "vm.max_map_count leaves room for " +
                        std::to_string(limits.temporary) +
                        " in a submission; enable VK_KHR_push_descriptor, or raise that limit");
    }
  }
  return has_parts;
}

/// For the part of a pass that goes on after `index`.
VkRenderingFlags flags_after(abi::Items<HalyardCommand> commands, std::uint32_t index) {
  while (commands[++index].kind != HALYARD_COMMAND_END_PASS) {
    if (starts_part(commands[index])) return VK_RENDERING_SUSPENDING_BIT;
  }
  return 0;
}

}  // namespace

void Encoder::push(const HalyardSet& set, VkPipelineBindPoint point, const Kernel& kernel) const {
  from_abi(abi::Items<HalyardLayout*>(plan.layouts)[set.layout])
      .set(0)
      .push(commands, point, kernel.layout(), contents_of(plan, set), counters);
}

Recording::Recording(Device& device, std::uint32_t queue)
    : device_(device),
      can_be_timed_(device.adapter.has_timestamps(queue)),
      pool_(create(device.handle.get(), device.vk.CreateCommandPool, device.vk.DestroyCommandPool,
                   VkCommandPoolCreateInfo{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                           .queueFamilyIndex = device.queues[queue].family()},
                   "vkCreateCommandPool")) {
  allocate_commands();
}

void Recording::allocate_commands() {
  const VkCommandBufferAllocateInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                         .commandPool = pool_.get(),
                                         .level = VK_COMMAND_BUFFER_LEVEL_PRIMARY,
                                         .commandBufferCount = 1};
  VkCommandBuffer commands = VK_NULL_HANDLE;
  check(device_.vk.AllocateCommandBuffers(device_.handle.get(), &info, &commands),
        "vkAllocateCommandBuffers");
  commands_.push_back(commands);
}

VkCommandBuffer Recording::begin_commands(const HalyardPlan& plan) {
  if (begun_ == commands_.size()) allocate_commands();
  const VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                       .flags = plan.replayed != 0
                                                    ? VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT
                                                    : VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
  check(device_.vk.BeginCommandBuffer(commands_[begun_], &begin), "vkBeginCommandBuffer");
  return commands_[begun_++];
}

void Recording::record(const HalyardPlan& plan, HalyardCounters& counters) {
  const DeviceFunctions& vk = device_.vk;
  check(vk.ResetCommandPool(device_.handle.get(), pool_.get(), 0), "vkResetCommandPool");
  begun_ = 0;
  const SetLimits& limits = device_.adapter.set_limits;
  const bool has_parts = limits && check_parts(plan, limits);
  provide_sets(plan, counters);
  find_arrivals(plan, arrivals_);
  queries_.clear();
  if (measures_) measures_->clear();
  const bool timed = plan.timed != 0 && can_be_timed_;
  if (timed && !measures_) measures_ = std::make_unique<Measures>(device_);

  Encoder encoder{device_,     vk,      begin_commands(plan), plan, graphics_of(plan),
                  bound_sets_, counters};
  handover_.clear();
  if (plan.handover != nullptr) handover_.record(encoder, *plan.handover);
  if (has_parts) {
    encode_in_parts(encoder, timed);
  } else if (timed || device_.labels_commands) {
    encode_with_queries_and_labels(encoder, timed);
  } else {
    for (const HalyardLevel& level : abi::Items<HalyardLevel>(plan.levels)) {
      barriers_.before(encoder, level);
      for (const auto& command : abi::Items<HalyardCommand>(plan.commands).slice(level.commands)) {
        encode(encoder, queries_, command);
      }
    }
  }
  barriers_.at_end(encoder);
  check(vk.EndCommandBuffer(encoder.commands), "vkEndCommandBuffer");
}

void Recording::encode_with_queries_and_labels(const Encoder& encoder, bool timed) {
  const HalyardPlan& plan = encoder.plan;
  const bool labelled = device_.labels_commands && plan.text.count != 0;
  Labels labels(encoder);
  for (const HalyardLevel& level : abi::Items<HalyardLevel>(plan.levels)) {
    barriers_.before(encoder, level);
    const std::uint32_t end = level.commands.first + level.commands.count;
    for (std::uint32_t index = level.commands.first; index < end; ++index) {
      const HalyardCommand& command = abi::Items<HalyardCommand>(plan.commands)[index];
      if (labelled) labels.before(command);
      if (timed) measures_->before(encoder, index);
      encode(encoder, queries_, command);
      if (timed) measures_->after(encoder, index);
      if (labelled) labels.after(command);
    }
  }
  labels.at_end();
}

void Recording::encode_in_parts(Encoder& encoder, bool timed) {
  const abi::Items<HalyardCommand> commands = encoder.plan.commands;
  const HalyardCommand* pass = nullptr;
  const auto begins_query = [&](std::uint32_t index) {
    return commands[index].kind == HALYARD_COMMAND_BEGIN_OCCLUSION_QUERY;
  };
  const auto start_part = [&](std::uint32_t index) {
    if (pass != nullptr && timed && (pass->measures & HALYARD_MEASURE_STATISTICS) != 0) {
      throw Failure(HALYARD_UNSUPPORTED,
                    "a pass of this many draws spans command buffers on this driver, and so its "
                    "pipeline statistics cannot be counted");
    }
    if (pass != nullptr && queries_.is_in_occlusion()) {
      throw Failure(HALYARD_UNSUPPORTED,
                    "this many draws span command buffers on this driver, which an occlusion query "
                    "cannot; split the query, or raise vm.max_map_count");
    }
    if (pass != nullptr) suspend_pass(encoder);
    check(encoder.vk.EndCommandBuffer(encoder.commands), "vkEndCommandBuffer");
    encoder.commands = begin_commands(encoder.plan);
    if (pass != nullptr)
      begin_pass(encoder, *pass, VK_RENDERING_RESUMING_BIT | flags_after(commands, index));
  };
  for (const HalyardLevel& level : abi::Items<HalyardLevel>(encoder.plan.levels)) {
    barriers_.before(encoder, level);
    const std::uint32_t end = level.commands.first + level.commands.count;
    for (std::uint32_t index = level.commands.first; index < end; ++index) {
      const HalyardCommand& command = commands[index];
      // A query goes into the part of its first draw.
      if (begins_query(index)) {
        if (starts_part(commands[index + 1])) start_part(index + 1);
      } else if (starts_part(command) && (index == 0 || !begins_query(index - 1))) {
        start_part(index);
      }
      if (timed) measures_->before(encoder, index);
      if (command.kind == HALYARD_COMMAND_BEGIN_PASS) {
        pass = &command;
        queries_.before_pass(encoder, command);
        begin_pass(encoder, command, flags_after(commands, index));
      } else {
        if (command.kind == HALYARD_COMMAND_END_PASS) pass = nullptr;
        encode(encoder, queries_, command);
      }
      if (timed) measures_->after(encoder, index);
    }
  }
}

void Recording::rebind(const HalyardRebindDesc& desc, HalyardCounters& counters) {
  const HalyardPlan& plan = *desc.plan;
  for (const std::uint32_t set : abi::Items<std::uint32_t>(desc.sets)) {
    own_sets_[set].rewrite_late(contents_of(plan, abi::Items<HalyardSet>(plan.sets)[set]),
                                counters);
  }
}

void Recording::provide_sets(const HalyardPlan& plan, HalyardCounters& counters) {
  const abi::Items<HalyardSet> sets = plan.sets;
  own_sets_.clear();
  for (const HalyardSet& set : sets) {
    SetPool& pool = from_abi(abi::Items<HalyardLayout*>(plan.layouts)[set.layout]).set(set.set);
    if (set.group != HALYARD_NO_INDEX || pool.is_pushed()) {
      own_sets_.emplace_back();
    } else {
      own_sets_.emplace_back(pool, contents_of(plan, set), counters);
    }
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
