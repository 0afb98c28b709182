#include "runtime/commands.hpp"

#include <algorithm>

#include "halyard/capability.hpp"
#include "runtime/bind_group.hpp"
#include "runtime/device.hpp"
#include "runtime/internals.hpp"
#include "runtime/range_rules.hpp"

namespace halyard::detail {
namespace {

constexpr std::uint64_t kIndirectSize = 3 * sizeof(std::uint32_t);

/// A valid Range, in the numbers of the graph.
struct Located {
  HalyardRange range{};
  Name name;
  Locals::Local* local = nullptr;  ///< Null for a fixed buffer.
};

/// Gathers one command's ranges and uses at the end of the Work.
class CommandBuilder {
 public:
  /// A command that `runs` nothing is checked like any other, and then left out.
  CommandBuilder(GraphState& graph, std::uint32_t kind, bool runs = true)
      : command{.kind = kind,
                .number = graph.calls - 1,
                .ranges = {plan::count(graph.work.ranges)},
                .push = {plan::count(graph.work.push)},
                .uses = {plan::count(graph.work.uses)}},
        graph_(graph),
        runs_(runs) {}

  Result<> adopt(const std::shared_ptr<DeviceState>& device, Name name) {
    if (!graph_.device) graph_.device = device;
    if (graph_.device == device) return {};
    return fail(ErrorCode::invalid_argument,
                {name, " belongs to another device than the rest of the graph"});
  }

  Result<Located> locate(const Range& range, Access access) {
    if (!range) return fail(ErrorCode::invalid_argument, {"the range is empty: it has no buffer"});
    if (const auto& buffer = Internals::buffer(range)) {
      HALYARD_TRY(adopt(buffer->device, buffer->name()));
      HALYARD_TRY(check_range(range, buffer->name()));
      return Located{{graph_.number_of(buffer), range.offset(), range.size()}, buffer->name()};
    }
    if (Internals::graph(range) != graph_.id) {
      return fail(ErrorCode::invalid_argument,
                  {"the range belongs to another graph, or to this one before it was cleared"});
    }
    const std::uint32_t key = Internals::resource(range);
    Locals::Local& local = graph_.locals[key];
    const Name name = graph_.locals.name(Locals::kind_of(key), local);
    HALYARD_TRY(check_range(range, name));
    if (Locals::kind_of(key) == Locals::Kind::data && writes(access)) {
      return fail(ErrorCode::invalid_argument, {name, " is read-only, and this may write it"});
    }
    return Located{{local.resource, local.offset + range.offset(), range.size()}, name, &local};
  }

  void use(const Located& at, std::uint8_t usage, Access access, Touched part) {
    if (!runs_) return;
    if (at.local != nullptr) {
      at.local->usage |= usage;
      at.local->written |= writes(access);
    }
    if (at.range.resource == graph_.data_resource) return;  // Nothing writes it.
    const std::uint64_t begin = at.range.offset + part.offset;
    graph_.work.uses.push_back({at.range.resource, usage, access, begin, begin + part.size});
  }

  void list(const HalyardRange& range) {
    if (runs_) graph_.work.ranges.push_back(range);
  }

  void use_and_list(const Located& at, std::uint8_t usage, Access access) {
    use(at, usage, access, {0, at.range.size});
    list(at.range);
  }

  Result<> finish() {
    if (!runs_) return {};
    plan::Work& work = graph_.work;
    command.ranges.count = plan::count(work.ranges) - command.ranges.first;
    command.push.count = plan::count(work.push) - command.push.first;
    command.uses.count = plan::count(work.uses) - command.uses.first;
    work.commands.push_back(command);
    return {};
  }

  plan::Command command;

 private:
  GraphState& graph_;
  bool runs_;
};

Result<> add_binding(CommandBuilder& builder, const Binding& binding, const BindingInfo& declared,
                     const Limits& limits) {
  const Range& range = Internals::range(binding);
  if (declared.access == Access::none) {
    if (range) HALYARD_TRY(builder.locate(range, Access::none));
    builder.list({.resource = plan::kNone});
    return {};
  }
  const auto at = builder.locate(range, declared.access);
  HALYARD_TRY(at);
  const auto touched = check_binding(binding, declared, limits, at->name);
  HALYARD_TRY(touched);
  builder.use(*at, usage_of(declared.kind), declared.access, *touched);
  builder.list(at->range);
  return {};
}

Result<> add_bindings(CommandBuilder& builder, const KernelState& kernel,
                      const List<Binding>& bind) {
  HALYARD_TRY(kernel.check_complete(bind));
  for (std::size_t index = 0; index < bind.size(); ++index) {
    const auto added = add_binding(builder, bind[index], kernel.entry->bindings[index],
                                   kernel.device->info.limits);
    if (!added) return kernel.at_binding(index, added.error());
  }
  return {};
}

Result<> add_group(GraphState& graph, CommandBuilder& builder, const KernelState& kernel,
                   const DispatchDesc& desc) {
  const auto& group = Internals::state(desc.bind_group);
  if (!desc.bind.empty()) {
    return fail(ErrorCode::invalid_argument, {"it has both a bind list and ", group->name()});
  }
  HALYARD_TRY(group->check_serves(kernel));
  builder.command.group = graph.number_of(group);
  for (std::size_t index = 0; index < group->entries.size(); ++index) {
    const BindGroupState::Entry& entry = group->entries[index];
    if (entry.buffer == nullptr) {
      builder.list({.resource = plan::kNone});
      continue;
    }
    const Located at{{graph.number_of(entry.buffer_id, entry.buffer), entry.offset, entry.size}};
    const BindingInfo& declared = kernel.entry->bindings[index];
    builder.use(at, usage_of(declared.kind), declared.access, entry.touched);
    builder.list(at.range);
  }
  return {};
}

Result<> add_indirect(CommandBuilder& builder, const Range& range, const DeviceInfo& device) {
  if (!device.has(capability::indirect_dispatch)) {
    return fail(ErrorCode::unsupported, {device.name, " lacks ", capability::indirect_dispatch});
  }
  auto at = builder.locate(range, Access::read);
  HALYARD_TRY(at);
  HALYARD_TRY(check_alignment(range.offset(), HALYARD_USAGE_INDIRECT, device.limits, at->name));
  if (range.size() < kIndirectSize) {
    return fail(ErrorCode::out_of_range, {"the range of ", at->name, " has ", range.size(),
                                          " bytes, and three counts take ", kIndirectSize});
  }
  at->range.size = kIndirectSize;
  builder.use_and_list(*at, HALYARD_USAGE_INDIRECT, Access::read);
  return {};
}

Result<> check_groups(const std::array<std::uint32_t, 3>& groups, const Limits& limits) {
  for (std::size_t axis = 0; axis < groups.size(); ++axis) {
    if (groups[axis] <= limits.max_groups[axis]) continue;
    return fail(ErrorCode::limit_exceeded,
                {groups[axis], " groups in ", std::string_view("xyz").substr(axis, 1),
                 " are over the device's max_groups of ", limits.max_groups[axis]});
  }
  return {};
}

Result<> add_touch(CommandBuilder& builder, const Touch& touch) {
  const auto at = builder.locate(touch.range, touch.access);
  HALYARD_TRY(at);
  if (touch.access != Access::none) {
    builder.use(*at, HALYARD_USAGE_STORAGE, touch.access, {0, at->range.size});
  }
  return {};
}

Result<> check_push(const KernelState& kernel, Bytes push) {
  const std::uint32_t size = kernel.entry->push_size;
  if (push.size() >= size && push.size() <= plan::align_up(size, 16)) return {};
  return fail(
      ErrorCode::binding_mismatch,
      {kernel.name(), " has ", size, " bytes of push constants, and is given ", push.size()});
}

}  // namespace

Result<> add_dispatch(GraphState& graph, const Kernel& kernel, const DispatchDesc& desc) {
  const auto& state = Internals::state(kernel);
  if (!state) return empty_handle("Kernel");
  const Limits& limits = state->device->info.limits;
  const std::array groups{desc.groups.x, desc.groups.y, desc.groups.z};
  // A slice of an empty handle is empty too, but was clearly meant as indirect counts.
  const bool indirect = desc.indirect || Internals::overran(desc.indirect);
  const bool runs = indirect || std::ranges::count(groups, 0) == 0;

  CommandBuilder builder(
      graph, indirect ? HALYARD_COMMAND_DISPATCH_INDIRECT : HALYARD_COMMAND_DISPATCH, runs);
  HALYARD_TRY(builder.adopt(state->device, state->name()));
  HALYARD_TRY(desc.bind_group ? add_group(graph, builder, *state, desc)
                              : add_bindings(builder, *state, desc.bind));
  if (indirect) {
    const auto added = add_indirect(builder, desc.indirect, state->device->info);
    if (!added) return fail({"its indirect counts"}, added.error());
  } else {
    HALYARD_TRY(check_groups(groups, limits));
    builder.command.groups = groups;
  }
  for (std::size_t index = 0; index < desc.touches.size(); ++index) {
    const auto added = add_touch(builder, desc.touches[index]);
    if (!added) return fail({"item ", index, " of what it touches"}, added.error());
  }
  HALYARD_TRY(check_push(*state, desc.push));
  if (!runs) return {};

  std::vector<std::byte>& push = graph.work.push;
  push.insert(push.end(), desc.push.begin(), desc.push.begin() + state->entry->push_size);
  push.resize(plan::align_up(push.size(), 4));
  builder.command.kernel = graph.number_of(state->pipeline);
  builder.command.touches_everything = state->entry->uses_addresses && desc.touches.empty();
  return builder.finish();
}

Result<> add_copy(GraphState& graph, const Range& from, const Range& to) {
  CommandBuilder builder(graph, HALYARD_COMMAND_COPY);
  const auto source = builder.locate(from, Access::read);
  if (!source) return fail({"its source"}, source.error());
  const auto target = builder.locate(to, Access::write);
  if (!target) return fail({"its destination"}, target.error());

  const HalyardRange& a = source->range;
  const HalyardRange& b = target->range;
  if (a.size != b.size) {
    return fail(ErrorCode::invalid_argument, {"the sizes differ: ", a.size, " bytes of ",
                                              source->name, " and ", b.size, " of ", target->name});
  }
  if (a.resource == b.resource && a.offset < b.offset + b.size && b.offset < a.offset + a.size) {
    return fail(ErrorCode::overlap, {"the ", a.size, " bytes at offsets ", a.offset, " and ",
                                     b.offset, " of ", source->name, " overlap"});
  }
  builder.use_and_list(*source, HALYARD_USAGE_TRANSFER, Access::read);
  builder.use_and_list(*target, HALYARD_USAGE_TRANSFER, Access::write);
  return builder.finish();
}

Result<> add_fill(GraphState& graph, const Range& range, std::uint32_t value) {
  CommandBuilder builder(graph, HALYARD_COMMAND_FILL);
  const auto target = builder.locate(range, Access::write);
  HALYARD_TRY(target);
  builder.command.fill_value = value;
  builder.use_and_list(*target, HALYARD_USAGE_TRANSFER, Access::write);
  return builder.finish();
}

}  // namespace halyard::detail
