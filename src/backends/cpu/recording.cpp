#include "backends/cpu/recording.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "backends/cpu/buffer.hpp"
#include "backends/cpu/kernel.hpp"
#include "backends/cpu/objects.hpp"
#include "halyard/backend_array.hpp"
#include "halyard/backend_graphics.h"
#include "halyard/os/clock.hpp"

namespace halyard::cpu {
namespace {

using Commands = abi::Items<HalyardCommand>;

/// The bytes in one group of a copy or a fill.
constexpr std::uint64_t kBlock = 16 << 10;

std::span<std::byte> blocks(const HalyardCpuBinding& range, std::uint64_t first,
                            std::uint64_t end) {
  auto* const bytes = static_cast<std::byte*>(range.data);
  return {bytes + (first * kBlock), bytes + std::min(end * kBlock, range.size)};
}

void copy(const HalyardCpuDispatch* it, std::uint64_t first, std::uint64_t end, void* /*scratch*/) {
  const std::span from = blocks(it->bindings[0], first, end);
  std::memcpy(blocks(it->bindings[1], first, end).data(), from.data(), from.size());
}

void fill(const HalyardCpuDispatch* it, std::uint64_t first, std::uint64_t end, void* /*scratch*/) {
  std::span to = blocks(it->bindings[0], first, end);
  std::array<std::uint32_t, 16> line{};
  std::memcpy(line.data(), it->push, sizeof(line[0]));
  if (line[0] == (line[0] & 0xFF) * 0x01010101) {
    std::memset(to.data(), static_cast<int>(line[0] & 0xFF), to.size());
    return;
  }
  line.fill(line[0]);
  for (; to.size() > sizeof(line); to = to.subspan(sizeof(line))) {
    std::memcpy(to.data(), line.data(), sizeof(line));
  }
  std::memcpy(to.data(), line.data(), to.size());
}

void write_timestamp(const HalyardCpuDispatch* it, std::uint64_t /*first*/, std::uint64_t /*end*/,
                     void* /*scratch*/) {
  const std::int64_t now = os::now_ns();
  std::memcpy(it->bindings[0].data, &now, sizeof(now));
}

/// The kernel of a fused chain, whose steps start at `push` and are as many as its groups in x.
void run_steps(const HalyardCpuDispatch* it, std::uint64_t /*first*/, std::uint64_t /*end*/,
               void* scratch) {
  for (const Step& step : std::span(static_cast<const Step*>(it->push), it->groups[0])) {
    step.function(&step.dispatch, 0, 1, scratch);
  }
}

std::size_t words_for(std::size_t bytes) { return (bytes + 7) / 8; }

/// Unlike `assign`, this leaves room to grow.
template <class T>
void reset(std::vector<T>& items, std::size_t size) {
  items.clear();
  items.reserve(std::bit_ceil(size));
  items.resize(size);
}

}  // namespace

void Recording::record(const HalyardPlan& plan, HalyardCounters& counters) {
  const Commands commands(plan.commands);
  std::size_t push_words = 0;
  reset(push_starts_, commands.size());
  for (std::uint32_t index = 0; index < commands.size(); ++index) {
    const HalyardCommand& command = commands[index];
    push_starts_[index] = push_words;
    push_words += command.kind == HALYARD_COMMAND_FILL ? 1 : words_for(command.push.count);
  }
  reset(tasks_, std::size_t{commands.size()} + 2);
  push_.resize(push_words);
  bindings_.resize(plan.ranges.count);
  run_ = 0;
  trial_ = {};

  for (std::uint32_t index = 0; index < commands.size(); ++index) {
    translate(plan, index, counters);
    set_arguments(plan, index);
  }
  link(plan);
  assign_teams(plan);
  timed_ = plan.timed != 0;
  if (timed_) time_tasks(plan);
  if (plan.replayed != 0) fuse_chains();
}

void Recording::rebind(const HalyardRebindDesc& desc) {
  for (const std::uint32_t index : abi::Items<std::uint32_t>(desc.commands)) {
    set_arguments(*desc.plan, index);
  }
}

Task& Recording::begin_run(std::int64_t now_ns) {
  ++run_;
  began_ns_ = now_ns;
  if (timed_ && spans_) spans_->clear();
  return tasks_[tasks_.size() - 2];
}

void Recording::end_run(std::int64_t now_ns) {
  // A run that is suddenly slow may have a task that has outgrown running whole.
  const std::int64_t took_ns = now_ns - began_ns_;
  if (took_ns > (2 * took_ns_) + static_cast<std::int64_t>(4 * kPartNs)) {
    run_ += kRunsBetweenTimings;
  }
  took_ns_ = took_ns;
  trial_.note_run(took_ns);
}

void Recording::translate(const HalyardPlan& plan, std::uint32_t at, HalyardCounters& counters) {
  const HalyardCommand& command = Commands(plan.commands)[at];
  Task& task = tasks_[at];
  if (command.kind == HALYARD_COMMAND_JOIN) return;
  task.dispatch.struct_size = sizeof(HalyardCpuDispatch);
  task.dispatch.bindings = bindings_.data() + command.ranges.first;
  task.dispatch.push = push_.data() + push_starts_[at];

  if (command.kind == HALYARD_COMMAND_TIMESTAMP) {
    task.function = write_timestamp;
    task.groups = 1;
    task.kernel_group_ns = &timestamp_ns_;
    return;
  }
  if (command.kind == HALYARD_COMMAND_COPY || command.kind == HALYARD_COMMAND_FILL) {
    const bool fills = command.kind == HALYARD_COMMAND_FILL;
    const HalyardRange& range = abi::Items<HalyardRange>(plan.ranges)[command.ranges.first];
    task.function = fills ? fill : copy;
    task.groups = (range.size + kBlock - 1) / kBlock;
    task.kernel_group_ns = &transfer_group_ns_;
    if (fills) push_[push_starts_[at]] = command.fill_value;
    ++(fills ? counters.fills : counters.copies);
    return;
  }

  Kernel& kernel = from_abi(abi::Items<HalyardKernel*>(plan.kernels)[command.kernel]);
  task.function = kernel.function;
  task.workgroups = 1;
  task.groups = std::uint64_t{command.groups[0]} * command.groups[1] * command.groups[2];
  task.kernel_group_ns = &kernel.group_ns;
  std::ranges::copy(command.groups, task.dispatch.groups);
  std::ranges::copy(kernel.group_size, task.dispatch.group_size);
  task.dispatch.constants = kernel.constants.data();
  ++counters.dispatches;
}

void Recording::set_arguments(const HalyardPlan& plan, std::uint32_t at) {
  const HalyardCommand& command = Commands(plan.commands)[at];
  Task& task = tasks_[at];
  if (command.push.count > 0) {
    std::memcpy(&push_[push_starts_[at]], &abi::Items<std::byte>(plan.push)[command.push.first],
                command.push.count);
  }
  const abi::Items<HalyardRange> ranges(plan.ranges);
  const std::uint32_t end = command.ranges.first + command.ranges.count;
  for (std::uint32_t index = command.ranges.first; index < end; ++index) {
    const HalyardRange& range = ranges[index];
    if (range.resource == HALYARD_NO_INDEX) {
      bindings_[index] = {};
      continue;
    }
    const HalyardResource& resource = abi::Items<HalyardResource>(plan.resources)[range.resource];
    bindings_[index] = {from_abi(resource.buffer).data() + resource.offset + range.offset,
                        range.size};
  }
  if (command.kind == HALYARD_COMMAND_DISPATCH_INDIRECT) {
    task.counts = static_cast<const std::byte*>(bindings_[end - 1].data);
  }
}

void Recording::link(const HalyardPlan& plan) {
  const Commands commands(plan.commands);
  const abi::Items<std::uint32_t> dependencies(plan.dependencies);
  const std::uint32_t start = commands.size();
  const std::uint32_t end = start + 1;
  const auto for_each_edge = [&](auto visit) {
    for (std::uint32_t index = 0; index < start; ++index) {
      if (commands[index].dependencies.count == 0) visit(start, index);
      for (const auto from : dependencies.slice(commands[index].dependencies)) visit(from, index);
    }
  };

  reset(successor_counts_, end);
  for_each_edge([&](std::uint32_t from, std::uint32_t /*to*/) { ++successor_counts_[from]; });
  std::size_t edges = 0;
  for (const std::uint32_t count : successor_counts_) edges += std::max(count, 1U);
  successors_.resize(edges);
  Task** unused = successors_.data();
  for (std::uint32_t index = 0; index < end; ++index) {
    tasks_[index].successors = {unused, 0};
    unused += std::max(successor_counts_[index], 1U);
  }

  const auto add_edge = [&](std::uint32_t from, std::uint32_t to) {
    std::span<Task*>& successors = tasks_[from].successors;
    successors = {successors.data(), successors.size() + 1};
    successors.back() = &tasks_[to];
    ++tasks_[to].predecessors;
  };
  for_each_edge(add_edge);
  for (std::uint32_t index = 0; index < end; ++index) {
    if (successor_counts_[index] == 0) add_edge(index, end);
  }
  for (Task& task : tasks_) {
    if (task.successors.size() == 1 && task.successors[0]->predecessors == 1) {
      task.follower = task.successors[0];
    }
  }
}

void Recording::time_tasks(const HalyardPlan& plan) {
  Spans& spans = spans_ ? *spans_ : spans_.emplace(workers_);
  const Commands commands(plan.commands);
  for (std::uint32_t index = 0; index < commands.size(); ++index) {
    if ((commands[index].measures & HALYARD_MEASURE_SPANS) == 0) continue;
    tasks_[index].timed_command = index;
    tasks_[index].spans = &spans;
  }
}

/// Dispatches of one group that follow each other can never be shared. The first takes the others
/// over as a plain array, so that a step costs what it would in a serial loop.
void Recording::fuse_chains() {
  const auto is_step = [](const Task* task) {
    return task != nullptr && task->workgroups == 1 && task->groups == 1 && task->counts == nullptr;
  };
  steps_.clear();
  steps_.reserve(std::ranges::count_if(tasks_, [&](const Task& task) { return is_step(&task); }));
  step_commands_.clear();
  if (timed_) step_commands_.reserve(steps_.capacity());
  for (Task& head : tasks_) {
    if (!is_step(&head) || !is_step(head.follower)) continue;
    const std::size_t first = steps_.size();
    for (Task* task = &head; is_step(task); task = head.follower) {
      steps_.push_back({task->function, task->dispatch});
      if (timed_) step_commands_.push_back(task->timed_command);
      task->workgroups = 0;
      head.follower = task->follower;
      head.successors = task->successors;
    }
    head.workgroups = static_cast<std::uint32_t>(steps_.size() - first);
    head.function = run_steps;
    head.dispatch = {.groups = {head.workgroups}, .push = &steps_[first]};
    head.kernel_group_ns = &chain_ns_;
    if (timed_) head.step_commands = std::span(step_commands_).subspan(first);
  }
}

/// Levels order nothing here. They say which commands are likely to run at the same time.
void Recording::assign_teams(const HalyardPlan& plan) {
  const auto weight = [&](const Task& task) {
    return static_cast<double>(task.counts != nullptr ? workers_ : task.groups);
  };
  for (const HalyardLevel& level : abi::Items<HalyardLevel>(plan.levels)) {
    const std::span tasks = std::span(tasks_).subspan(level.commands.first, level.commands.count);
    double total = 0;
    for (const Task& task : tasks) total += weight(task);
    const double workers_each = workers_ / std::max(total, 1.0);
    double boundary = 0.01;  // Keeps an even division from rounding down.
    for (Task& task : tasks) {
      const std::uint32_t first = std::min(static_cast<std::uint32_t>(boundary), workers_ - 1);
      boundary += weight(task) * workers_each;
      const std::uint32_t end =
          std::clamp(static_cast<std::uint32_t>(boundary), first + 1, workers_);
      task.team = {static_cast<std::uint16_t>(first), static_cast<std::uint16_t>(end - first)};
    }
  }
}

}  // namespace halyard::cpu
