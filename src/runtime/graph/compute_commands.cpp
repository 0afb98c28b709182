#include <algorithm>

#include "runtime/device/device.hpp"
#include "runtime/graph/command_arguments.hpp"
#include "runtime/graph/commands.hpp"
#include "runtime/handles/internals.hpp"
#include "runtime/rules/limit_rules.hpp"

namespace halyard::detail {
namespace {

Result<> check_groups(const std::array<std::uint32_t, 3>& groups, const Limits& limits) {
  for (std::size_t axis = 0; axis < groups.size(); ++axis) {
    if (groups[axis] <= limits.max_groups[axis]) continue;
    return fail(ErrorCode::limit_exceeded,
                {groups[axis], " groups in ", std::string_view("xyz").substr(axis, 1),
                 " are over the device's max_groups of ", limits.max_groups[axis]});
  }
  return {};
}

}  // namespace

Result<> add_dispatch(GraphState& graph, const Kernel& kernel, const DispatchDesc& desc) {
  const auto& state = Internals::state(kernel);
  if (!state) return empty_handle("Kernel");
  const DeviceInfo& device = state->device->info;
  const std::array groups{desc.groups.x, desc.groups.y, desc.groups.z};
  const bool indirect = is_given(desc.indirect);

  CommandBuilder builder(graph,
                         indirect ? HALYARD_COMMAND_DISPATCH_INDIRECT : HALYARD_COMMAND_DISPATCH,
                         indirect || std::ranges::count(groups, 0) == 0);
  HALYARD_TRY(add_arguments(builder, *state, desc));
  if (indirect) {
    HALYARD_TRY(check_has(device, capability::indirect_dispatch, "an indirect dispatch"));
    // The counts must follow the bindings, which may be a bind group's.
    HalyardSpan& ranges = builder.command.ranges;
    const std::uint32_t bindings = std::exchange(ranges.first, plan::count(graph.work.ranges));
    for (std::uint32_t index = 0; index < ranges.count; ++index) {
      builder.list(graph.work.ranges[bindings + index]);
    }
    ++ranges.count;
    const auto added = add_indirect(builder, desc.indirect, sizeof(groups));
    if (!added) return fail({"its indirect counts"}, added.error());
  } else {
    HALYARD_TRY(check_groups(groups, device.limits));
    builder.command.groups = groups;
  }
  builder.command.is_unlabelled = state->is_unlabelled && desc.label.empty();
  if (builder.runs()) builder.command.kernel = graph.number_of(state->pipeline);
  return builder.finish();
}

Result<> add_copy(GraphState& graph, const Range& from, const Range& to) {
  CommandBuilder builder(graph, HALYARD_COMMAND_COPY, from.size() != 0);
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
  if (source->open_ended != target->open_ended) {
    return fail(ErrorCode::invalid_argument,
                {"only one of ", source->name, " and ", target->name,
                 " is resizable, so the sizes may differ; slice it with a size"});
  }
  if (source->open_ended) {
    graph.locals.copied.push_back({GraphResources::index_of(Internals::resource(from)),
                                   GraphResources::index_of(Internals::resource(to))});
  }
  builder.use_and_list_to_end(*source, HALYARD_USAGE_TRANSFER, Access::read);
  builder.use_and_list_to_end(*target, HALYARD_USAGE_TRANSFER, Access::write);
  return builder.finish();
}

Result<> add_fill(GraphState& graph, const Range& range, std::uint32_t value) {
  CommandBuilder builder(graph, HALYARD_COMMAND_FILL, range.size() != 0);
  const auto target = builder.locate(range, Access::write);
  HALYARD_TRY(target);
  builder.command.fill_value = value;
  builder.use_and_list_to_end(*target, HALYARD_USAGE_TRANSFER, Access::write);
  return builder.finish();
}

}  // namespace halyard::detail
