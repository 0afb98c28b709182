#pragma once

#include "runtime/graph/command_builder.hpp"
#include "runtime/graph/group_arguments.hpp"
#include "runtime/graph/list_arguments.hpp"

namespace halyard::detail {

[[gnu::noinline]] Result<> add_touches(CommandBuilder& builder, const List<Touch>& touches);
Result<> add_push(CommandBuilder& builder, const Bindable& pipeline, Bytes bytes);
[[gnu::noinline]] Result<> add_late_push(CommandBuilder& builder, const Bindable& pipeline,
                                         Bytes bytes, const PushSlot& slot);

/// Adds what a DispatchDesc or a DrawDesc gives its shaders, and sets the command's ranges.
template <class Desc>
[[gnu::always_inline]] inline Result<> add_arguments(CommandBuilder& builder,
                                                     const Bindable& pipeline, const Desc& desc) {
  if (builder.graph.device != pipeline.device) {
    HALYARD_TRY(builder.adopt(pipeline.device, pipeline.name()));
  }
  if (desc.bind_group) {
    if (!desc.bind.empty() || !desc.bind_groups.empty()) {
      return fail(ErrorCode::invalid_argument,
                  {"it has a bind_group, and also bind or bind_groups"});
    }
    HALYARD_TRY(add_whole_group(builder, pipeline, desc.bind_group));
  } else if (!desc.bind_groups.empty()) {
    if (desc.bind.empty()) {
      HALYARD_TRY(add_groups(builder, pipeline, desc.bind_groups));
    } else {
      HALYARD_TRY(add_groups_and_list(builder, pipeline, desc.bind_groups, desc.bind));
    }
  } else {
    HALYARD_TRY(add_bind_list(builder, pipeline, desc.bind));
  }
  const Linked& linked = pipeline.linked();
  if (!desc.touches.empty()) HALYARD_TRY(add_touches(builder, desc.touches));
  builder.command.touches_everything = linked.uses_addresses && desc.touches.empty();
  if (desc.push_slot) return add_late_push(builder, pipeline, desc.push, desc.push_slot);
  if (linked.push_size == 0 && desc.push.empty()) return {};
  return add_push(builder, pipeline, desc.push);
}

/// A slice of an empty handle is empty too, but was clearly meant as one.
inline bool is_given(const Range& range) { return range || Internals::overran(range); }
inline bool is_given(const TextureView& view) { return view || Internals::overran(view); }

/// Lists `size` bytes of counts that the device reads, and returns their range's number.
[[gnu::noinline]] Result<std::uint32_t> add_indirect(CommandBuilder& builder, const Range& range,
                                                     std::uint64_t size);

}  // namespace halyard::detail
