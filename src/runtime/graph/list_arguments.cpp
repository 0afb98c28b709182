#include "runtime/graph/list_arguments.hpp"

#include "runtime/device/device.hpp"

namespace halyard::detail {
namespace {

[[gnu::cold, gnu::noinline]] Result<> add_empty_buffer(CommandBuilder& builder,
                                                       const BindingInfo& declared,
                                                       const Name& name, HalyardRange& listed) {
  if (!builder.runs()) return {};
  const auto placeholder = builder.graph.device->placeholder();
  HALYARD_TRY(placeholder);
  const auto& [id, size, memory] = **placeholder;
  listed = {builder.graph.number_of(id, memory.buffer.get()), 0, size};
  return check_empty_binding(declared, size, name);
}

Result<> add_buffer(CommandBuilder& builder, const Binding& binding, const BindingInfo& declared,
                    HalyardRange& listed) {
  const Internals::BoundMemory& memory = *Internals::memory(binding);
  const auto at = builder.locate(memory.range, declared.access);
  HALYARD_TRY(at);
  if (declared.access == Access::none) return {};
  if (at->range.size == 0) return add_empty_buffer(builder, declared, at->name, listed);
  const Limits& limits = builder.graph.device->info.limits;
  Touched touched{0, at->range.size};
  if (!serves_whole(memory, declared, limits)) {
    const auto part = check_binding(binding, declared, limits, at->name);
    HALYARD_TRY(part);
    touched = *part;
  }
  builder.use(*at, usage_of(declared.kind), declared.access, touched);
  listed = at->range;
  if (at->open_ended && builder.runs()) {
    listed = at->to_its_end();
    at->local->max_growth =
        std::min(at->local->max_growth, max_range(declared.kind, limits) - at->range.size);
  }
  return {};
}

/// For any binding that is not given a buffer that it takes.
[[gnu::noinline]] Result<> add_other(CommandBuilder& builder, const Binding& binding,
                                     const BindingInfo& declared, HalyardRange& listed) {
  HALYARD_TRY(check_sort(binding, declared));
  if (declared.access == Access::none) return {};
  GraphState& graph = builder.graph;
  const std::uint32_t first = plan::count(graph.images);
  HALYARD_TRY(add_elements(binding, declared, *graph.device, builder, graph.images));
  listed = graph.list_images(first, builder.runs());
  return use_images(builder, listed, declared);
}

/// All of a binding that decides which textures and samplers it takes, and how it uses them.
std::uint64_t type_of(const BindingInfo& it) {
  return std::bit_cast<std::uint64_t>(std::array<std::uint8_t, 8>{
      std::to_underlying(it.kind), std::to_underlying(it.access), std::to_underlying(it.dimension),
      std::to_underlying(it.numeric), it.multisampled, it.compares, std::to_underlying(it.format),
      it.array_size != 0});
}

Result<> add_image(CommandBuilder& builder, const Binding& binding, const BindingInfo& declared,
                   HalyardRange& listed) {
  const auto& [view, sampler] = *Internals::image(binding);
  if (!builder.runs() || declared.access == Access::none || Internals::overran(view)) {
    return add_other(builder, binding, declared, listed);
  }
  const ImageMemo::Key key{Internals::texture(view).get(),
                           Internals::state(sampler).get(),
                           Internals::graph(view),
                           Internals::local(view),
                           type_of(declared),
                           Internals::part(view)};
  const std::uint64_t hash =
      plan::mix(hash_of(key.texture) + key.local + (std::uint64_t{key.part.first_layer} << 16),
                reinterpret_cast<std::uintptr_t>(key.sampler) + key.part.first_mip);
  ImageMemo& memo = builder.graph.image_memo;
  const std::uint32_t pass = builder.graph.pass.begin;
  const std::uint32_t index = memo.index.intern(
      hash, plan::count(memo.known), [&](std::uint32_t it) { return memo.known[it].key == key; });
  if (index == memo.known.size()) {
    HALYARD_TRY(add_other(builder, binding, declared, listed));
    memo.known.push_back({key, listed, pass});
    return {};
  }
  ImageMemo::Known& known = memo.known[index];
  listed = known.range;
  if (pass != plan::kNone && known.pass == pass) return {};
  known.pass = pass;
  return use_images(builder, listed, declared);
}

Result<> add_binding(CommandBuilder& builder, const Binding& binding, const BindingInfo& declared,
                     HalyardRange& listed) {
  const Internals::BoundMemory* memory = Internals::memory(binding);
  if (memory != nullptr && memory->range && is_buffer(declared.kind)) {
    return add_buffer(builder, binding, declared, listed);
  }
  if (Internals::image(binding) != nullptr) return add_image(builder, binding, declared, listed);
  return add_other(builder, binding, declared, listed);
}

}  // namespace

Result<> add_list_item(CommandBuilder& builder, const Binding& binding, const BindingInfo& declared,
                       HalyardRange& listed) {
  return add_binding(builder, binding, declared, listed);
}

[[gnu::flatten]] Result<> add_bind_list(CommandBuilder& builder, const Bindable& pipeline,
                                        const List<Binding>& bind) {
  GraphState& graph = builder.graph;
  const Linked& linked = pipeline.linked();
  if (bind.size() != linked.bindings.size() || pipeline.shaders->has_table) {
    return pipeline.check_count(bind);
  }
  std::vector<HalyardRange>& ranges = graph.work.ranges;
  const std::size_t images = graph.images.size();
  const HalyardSpan listed{plan::count(ranges), static_cast<std::uint32_t>(bind.size())};
  for (std::size_t index = 0; index < bind.size(); ++index) {
    const Result<> added =
        add_binding(builder, bind[index], linked.bindings[index], ranges.emplace_back(plan::kNone));
    if (!added) return pipeline.at_binding(index, added.error());
  }
  builder.command.ranges = listed;
  if (!linked.has_images) return {};

  if (graph.has_unfilterable) {
    HALYARD_TRY(check_sampler_pairs(pipeline, [&](std::uint32_t index) {
      return filtering_of(images_in(graph, ranges[listed.first + index]));
    }));
  }
  if (!graph.device->has_texture_views) HALYARD_TRY(check_views_together(graph, pipeline, listed));
  if (!builder.runs()) graph.images.resize(images);  // No view must be made of them.
  return {};
}

[[gnu::noinline]] Result<> use_images(CommandBuilder& builder, const HalyardRange& range,
                                      const BindingInfo& declared) {
  for (const Image& image : images_in(builder.graph, range)) {
    if (image.texture == plan::kNone) continue;
    HALYARD_TRY(builder.use(image.texture, image.view, usage_of(declared.kind), declared.access));
  }
  return {};
}

[[gnu::noinline]] Result<> check_views_together(GraphState& graph, const Bindable& pipeline,
                                                HalyardSpan ranges) {
  if (graph.device->has_texture_views) return {};
  std::vector<Image>& together = graph.images_together;
  together.clear();
  for (std::uint32_t index = 0; index < ranges.count; ++index) {
    if (is_buffer(pipeline.linked().bindings[index].kind)) continue;
    const auto images = images_in(graph, graph.work.ranges[ranges.first + index]);
    together.insert(together.end(), images.begin(), images.end());
  }
  return check_one_part_of_each(pipeline, together);
}

}  // namespace halyard::detail
