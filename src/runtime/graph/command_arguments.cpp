#include "runtime/graph/command_arguments.hpp"

#include "runtime/device/device.hpp"
#include "runtime/handles/internals.hpp"
#include "runtime/resources/bind_group.hpp"

namespace halyard::detail {
namespace {

[[gnu::cold]] Result<> add_empty_binding(CommandBuilder& builder, const BindingInfo& declared,
                                         const Name& name) {
  if (!builder.runs()) return {};
  const auto placeholder = builder.graph.device->placeholder();
  HALYARD_TRY(placeholder);
  const auto& [id, size, memory] = **placeholder;
  HALYARD_TRY(check_empty_binding(declared, size, name));
  builder.list({builder.graph.number_of(id, memory.buffer.get()), 0, size});
  return {};
}

Result<> add_buffer_binding(CommandBuilder& builder, const Binding& binding,
                            const BindingInfo& declared, const Limits& limits) {
  const Range& range = Internals::range(binding);
  if (declared.access == Access::none) {
    if (range) HALYARD_TRY(builder.locate(range, Access::none));
    builder.list({.resource = plan::kNone});
    return {};
  }
  const auto at = builder.locate(range, declared.access);
  HALYARD_TRY(at);
  if (range.size() == 0) return add_empty_binding(builder, declared, at->name);
  Touched touched{0, range.size()};
  if (!serves_whole(*Internals::memory(binding), declared, limits)) {
    const auto part = check_binding(binding, declared, limits, at->name);
    HALYARD_TRY(part);
    touched = *part;
  }
  builder.use(*at, usage_of(declared.kind), declared.access, touched);
  builder.list(at->range);
  return {};
}

/// Lists the graph's images from `first` on as one binding.
Result<> add_image_binding(CommandBuilder& builder, std::uint32_t first,
                           const BindingInfo& declared) {
  GraphState& graph = builder.graph;
  if (graph.image_resource == plan::kNone) graph.image_resource = graph.add_resource({});
  std::uint32_t named = graph.image_resource;
  for (const Image& image : std::span(graph.images).subspan(first)) {
    if (image.texture == plan::kNone) continue;
    HALYARD_TRY(builder.use(image.texture, image.view, usage_of(declared.kind), declared.access));
    const std::uint32_t resource = graph.work.graphics.textures[image.texture].resource;
    if (graph.work.is_slot(resource)) named = resource;
  }
  if (builder.runs()) {
    const HalyardSpan run = graph.intern_images(first);
    builder.list({named, run.first, run.count});
  } else {
    graph.images.resize(first);
  }
  return {};
}

Result<> add_bindings(CommandBuilder& builder, const Bindable& pipeline,
                      const List<Binding>& bind) {
  GraphState& graph = builder.graph;
  const Linked& linked = pipeline.linked();
  HALYARD_TRY(pipeline.check_complete(bind));
  if (linked.has_images) HALYARD_TRY(graph.bound_images.gather(pipeline, bind, builder));
  for (std::size_t index = 0; index < bind.size(); ++index) {
    const BindingInfo& declared = linked.bindings[index];
    const auto add = [&] {
      if (is_buffer(declared.kind) || declared.access == Access::none) {
        return add_buffer_binding(builder, bind[index], declared, pipeline.device->info.limits);
      }
      const std::uint32_t first = plan::count(graph.images);
      for (const Image& image : graph.bound_images.of(index)) graph.images.push_back(image);
      return add_image_binding(builder, first, declared);
    };
    if (const Result<> added = add(); !added) return pipeline.at_binding(index, added.error());
  }
  return {};
}

Result<> add_group(CommandBuilder& builder, const Bindable& pipeline, const Arguments& given) {
  GraphState& graph = builder.graph;
  const auto& group = Internals::state(given.bind_group);
  if (!given.bind.empty()) {
    return fail(ErrorCode::invalid_argument, {"it has both a bind list and ", group->name()});
  }
  HALYARD_TRY(group->check_serves(pipeline));
  builder.command.group = graph.number_of(group);
  const std::vector<BindingInfo>& bindings = pipeline.linked().bindings;
  for (std::size_t index = 0; index < bindings.size(); ++index) {
    const BindingInfo& declared = bindings[index];
    if (const BindGroupState::Entry& entry = group->entries[index]; entry.buffer != nullptr) {
      const Located at{{graph.number_of(entry.buffer_id, entry.buffer), entry.offset, entry.size}};
      if (entry.touched.size != 0)
        builder.use(at, usage_of(declared.kind), declared.access, entry.touched);
      builder.list(at.range);
    } else if (declared.access == Access::none) {
      builder.list({.resource = plan::kNone});
    } else {
      const std::uint32_t first = plan::count(graph.images);
      for (Image image : group->images.of(index)) {
        if (image.texture != plan::kNone)
          image.texture = graph.number_of(group->textures[image.texture]);
        graph.images.push_back(image);
      }
      const Result<> added = add_image_binding(builder, first, declared);
      if (!added) return pipeline.at_binding(index, added.error());
    }
  }
  return {};
}

Result<> add_touch(CommandBuilder& builder, const Touch& touch) {
  const auto at = builder.locate(touch.range, touch.access);
  HALYARD_TRY(at);
  if (touch.access != Access::none && at->range.size != 0) {
    builder.use(*at, HALYARD_USAGE_STORAGE, touch.access, {0, at->range.size});
  }
  return {};
}

Result<> add_push(CommandBuilder& builder, const Bindable& pipeline, Bytes bytes) {
  const std::uint32_t size = pipeline.linked().push_size;
  if (!fills_push(bytes, size)) {
    return fail(
        ErrorCode::binding_mismatch,
        {pipeline.name(), " has ", size, " bytes of push constants, and is given ", bytes.size()});
  }
  if (size > 0 && builder.runs())
    builder.command.push = builder.graph.work.add_push(bytes.first(size));
  return {};
}

}  // namespace

Result<> add_arguments(CommandBuilder& builder, const Bindable& pipeline, const Arguments& given) {
  HALYARD_TRY(builder.adopt(pipeline.device, pipeline.name()));
  HALYARD_TRY(given.bind_group ? add_group(builder, pipeline, given)
                               : add_bindings(builder, pipeline, given.bind));
  for (std::size_t index = 0; index < given.touches.size(); ++index) {
    const auto added = add_touch(builder, given.touches[index]);
    if (!added) return fail({"item ", index, " of what it touches"}, added.error());
  }
  builder.command.touches_everything = pipeline.linked().uses_addresses && given.touches.empty();
  return add_push(builder, pipeline, given.push);
}

Result<std::uint32_t> add_indirect(CommandBuilder& builder, const Range& range,
                                   std::uint64_t size) {
  auto at = builder.locate(range, Access::read);
  HALYARD_TRY(at);
  HALYARD_TRY(check_alignment(range.offset(), HALYARD_USAGE_INDIRECT, {}, at->name));
  if (range.size() < size) {
    return fail(ErrorCode::out_of_range, {"the range of ", at->name, " has ", range.size(),
                                          " bytes, and the counts take ", size});
  }
  at->range.size = size;
  return builder.use_and_list(*at, HALYARD_USAGE_INDIRECT, Access::read);
}

}  // namespace halyard::detail
