#pragma once

#include "runtime/graph/command_builder.hpp"

/// A command's bindings, from a bind list.
namespace halyard::detail {

[[gnu::noinline]] Result<> add_bind_list(CommandBuilder& builder, const Bindable& pipeline,
                                         const List<Binding>& bind);

/// Checks one item of a list and adds its uses. `listed` stays as it is if the binding is not used.
Result<> add_list_item(CommandBuilder& builder, const Binding& binding, const BindingInfo& declared,
                       HalyardRange& listed);

inline std::span<const Image> images_in(const GraphState& graph, const HalyardRange& range) {
  return std::span(graph.images).subspan(range.offset, range.size);
}

/// Adds the uses of the textures in a range of the graph's images.
Result<> use_images(CommandBuilder& builder, const HalyardRange& range,
                    const BindingInfo& declared);

/// Checks that the device can bind the views in a command's ranges all at once.
Result<> check_views_together(GraphState& graph, const Bindable& pipeline, HalyardSpan ranges);

}  // namespace halyard::detail
