#pragma once

#include "runtime/graph/command_builder.hpp"

/// A command's bindings, from bind groups. A draw costs only the groups and offsets that differ
/// from the last draw's, and a pass checks each group once for each set of shaders.
namespace halyard::detail {

/// For DispatchDesc::bind_groups.
[[gnu::noinline]] Result<> add_groups(CommandBuilder& builder, const Bindable& pipeline,
                                      const List<BoundGroup>& given);

/// For DispatchDesc::bind_groups, with a list for the sets that have none.
[[gnu::noinline]] Result<> add_groups_and_list(CommandBuilder& builder, const Bindable& pipeline,
                                               const List<BoundGroup>& given,
                                               const List<Binding>& bind);

/// For DispatchDesc::bind_group.
[[gnu::noinline]] Result<> add_whole_group(CommandBuilder& builder, const Bindable& pipeline,
                                           const BindGroup& given);

}  // namespace halyard::detail
