#include "recording.hpp"

#include <algorithm>

#include "device.hpp"

namespace halyard::cuda {
namespace {

std::span<const std::byte> push_of(const HalyardPlan& plan, const HalyardCommand& command) {
  return {static_cast<const std::byte*>(plan.push.data) + command.push.first, command.push.count};
}

}  // namespace

Recording::Recording(const Device& device)
    : device_(device), cu_(device.context.cu), spans_(device.context) {}

void Recording::record(const HalyardPlan& plan, HalyardCounters& counters) {
  executable_.reset();
  graph_.reset();
  nodes_.clear();
  steps_.clear();
  arguments_.clear();
  for (const HalyardCommand& command : abi::Items<HalyardCommand>(plan.commands)) {
    steps_.push_back(translate(plan, command, counters));
  }
  spans_.prepare(plan);
  if (plan.replayed != 0) build_graph(plan);
}

Recording::Step Recording::translate(const HalyardPlan& plan, const HalyardCommand& command,
                                     HalyardCounters& counters) {
  const TransferKernels& transfers = *device_.transfers;
  const bool once = plan.replayed == 0;
  switch (command.kind) {
    case HALYARD_COMMAND_DISPATCH: {
      ++counters.dispatches;
      const Kernel& kernel = from_abi(abi::Items<HalyardKernel*>(plan.kernels)[command.kernel]);
      return add_launch(kernel, std::to_array(command.groups), push_of(plan, command), plan,
                        command);
    }
    case HALYARD_COMMAND_COPY: {
      ++counters.copies;
      const Region from = locate(plan, command, 0);
      const Region to = locate(plan, command, 1);
      // From host to host, even cuMemcpyAsync blocks until it is done.
      if (once && (from.memory == Memory::device || to.memory == Memory::device)) {
        return Memcpy{from, to};
      }
      return add_launch(transfers.copy(), transfers.groups_for(to.size), {}, plan, command);
    }
    case HALYARD_COMMAND_FILL: {
      ++counters.fills;
      const Region to = locate(plan, command, 0);
      if (once && to.memory == Memory::device && to.address % 4 == 0 && to.size % 4 == 0) {
        return Memset{to, command.fill_value};
      }
      return add_launch(transfers.fill(), transfers.groups_for(to.size),
                        std::as_bytes(std::span(&command.fill_value, 1)), plan, command);
    }
    case HALYARD_COMMAND_JOIN: return Join{};
    default:
      throw Failure(HALYARD_UNSUPPORTED,
                    "CUDA has no command of kind " + std::to_string(command.kind));
  }
}

Recording::Launch Recording::add_launch(const Kernel& kernel, Kernel::Groups groups,
                                        std::span<const std::byte> push, const HalyardPlan& plan,
                                        const HalyardCommand& command) {
  // Each value is then aligned as a C++ caller's would be.
  const Launch launch{&kernel, groups, (arguments_.size() + 15) / 16 * 16};
  const std::span<const std::byte> blank = kernel.blank_arguments();
  arguments_.resize(launch.arguments);
  arguments_.insert(arguments_.end(), blank.begin(), blank.end());
  kernel.set_push(arguments_.data() + launch.arguments, push);
  bind(launch, plan, command);
  return launch;
}

void Recording::bind(const Launch& launch, const HalyardPlan& plan, const HalyardCommand& command) {
  for (std::uint32_t index = 0; index < command.ranges.count; ++index) {
    launch.kernel->set_binding(arguments_.data() + launch.arguments, index,
                               locate(plan, command, index));
  }
}

CUDA_KERNEL_NODE_PARAMS Recording::describe(const Launch& launch) {
  return launch.kernel->launch(launch.groups, arguments_.data() + launch.arguments, pointers_);
}

void Recording::build_graph(const HalyardPlan& plan) {
  graph_ = create(device_.context, cu_.GraphCreate, cu_.GraphDestroy, 0);
  const abi::Items<std::uint32_t> dependencies = plan.dependencies;
  std::vector<CUgraphNode> after;
  std::vector<CUgraphNode> ends;
  for (const HalyardCommand& command : abi::Items<HalyardCommand>(plan.commands)) {
    after.clear();
    for (const std::uint32_t earlier : dependencies.slice(command.dependencies)) {
      after.push_back(ends[earlier]);
    }
    // A command's events lie on its own edges, so they order no two commands that were not already.
    const Spans::Events* events = spans_.of(nodes_.size());
    if (events != nullptr) after.assign(1, add_node(events->start.get(), after));
    CUgraphNode node = add_node(steps_[nodes_.size()], after);
    nodes_.push_back(node);
    ends.push_back(events != nullptr ? add_node(events->end.get(), {&node, 1}) : node);
  }
  executable_ =
      create(device_.context, cu_.GraphInstantiateWithFlags, cu_.GraphExecDestroy, graph_.get(), 0);
}

CUgraphNode Recording::add_node(const Step& step, std::span<const CUgraphNode> after) {
  const CUgraphNode* first = after.empty() ? nullptr : after.data();
  CUgraphNode node = nullptr;
  if (const auto* launch = std::get_if<Launch>(&step)) {
    const CUDA_KERNEL_NODE_PARAMS params = describe(*launch);
    cu_.GraphAddKernelNode(&node, graph_.get(), first, after.size(), &params);
  } else {
    cu_.GraphAddEmptyNode(&node, graph_.get(), first, after.size());
  }
  return node;
}

CUgraphNode Recording::add_node(CUevent event, std::span<const CUgraphNode> after) {
  CUgraphNode node = nullptr;
  cu_.GraphAddEventRecordNode(&node, graph_.get(), after.empty() ? nullptr : after.data(),
                              after.size(), event);
  return node;
}

void Recording::rebind(const HalyardRebindDesc& desc) {
  const abi::Items<HalyardCommand> commands = desc.plan->commands;
  for (const std::uint32_t index : abi::Items<std::uint32_t>(desc.commands)) {
    const Launch& launch = std::get<Launch>(steps_[index]);
    const auto arguments =
        std::span(arguments_).subspan(launch.arguments, launch.kernel->blank_arguments().size());
    previous_arguments_.assign(arguments.begin(), arguments.end());
    bind(launch, *desc.plan, commands[index]);
    launch.kernel->set_push(arguments.data(), push_of(*desc.plan, commands[index]));
    if (std::ranges::equal(arguments, previous_arguments_)) continue;
    const CUDA_KERNEL_NODE_PARAMS params = describe(launch);
    cu_.GraphExecKernelNodeSetParams(executable_.get(), nodes_[index], &params);
  }
}

void Recording::launch(CUstream stream, std::uint32_t& launched) {
  spans_.begin_run(stream);
  if (executable_) {
    cu_.GraphLaunch(executable_.get(), stream);
    launched += static_cast<std::uint32_t>(steps_.size());
    return;
  }
  // A stream runs them one after another, which satisfies every dependency.
  for (std::size_t index = 0; index < steps_.size(); ++index) {
    const Step& step = steps_[index];
    const Spans::Events* events = spans_.of(index);
    if (events != nullptr) cu_.EventRecord(events->start.get(), stream);
    if (const auto* launch = std::get_if<Launch>(&step)) {
      const CUDA_KERNEL_NODE_PARAMS it = describe(*launch);
      cu_.LaunchKernel(it.func, it.gridDimX, it.gridDimY, it.gridDimZ, it.blockDimX, it.blockDimY,
                       it.blockDimZ, it.sharedMemBytes, stream, it.kernelParams, nullptr);
    } else if (const auto* copy = std::get_if<Memcpy>(&step)) {
      cu_.MemcpyAsync(copy->to.address, copy->from.address, copy->to.size, stream);
    } else if (const auto* fill = std::get_if<Memset>(&step)) {
      cu_.MemsetD32Async(fill->to.address, fill->value, fill->to.size / 4, stream);
    } else {
      continue;
    }
    ++launched;
    if (events != nullptr) cu_.EventRecord(events->end.get(), stream);
  }
}

}  // namespace halyard::cuda
