#include "runtime/resources/bind_group.hpp"

#include <algorithm>
#include <unordered_map>

#include "runtime/device/device.hpp"
#include "runtime/handles/internals.hpp"
#include "runtime/pipelines/render_pipeline.hpp"
#include "runtime/resources/tables.hpp"
#include "runtime/rules/layout_rules.hpp"

namespace halyard::detail {
namespace {

/// Checks bindings one by one, and makes each an entry of a group.
class GroupBuilder final : public ImageHolder {
 public:
  GroupBuilder(BindGroupState& group, DeviceState& device) : group_(group), device_(device) {}

  Result<> add(const Binding& binding, const BindingInfo& declared) {
    HALYARD_TRY(check_sort(binding, declared));
    BindGroupState::Entry& entry = group_.entries.emplace_back();
    if (const Range& range = Internals::range(binding)) {
      const auto checked = buffer_entry(binding, declared, device_);
      HALYARD_TRY(checked);
      entry = *checked;
      if (entry.buffer != nullptr) group_.buffers.push_back(Internals::buffer(range));
      return {};
    }
    if (declared.access == Access::none) return {};
    const std::uint32_t first = plan::count(group_.images);
    HALYARD_TRY(add_elements(binding, declared, device_, *this, group_.images));
    entry.images = {first, plan::count(group_.images) - first};
    entry.filtering = filtering_of(plan::slice(group_.images, entry.images));
    group_.has_unfilterable |= !entry.filtering.unfilterable.empty();
    return {};
  }

  /// Its elements are added later, by Tables.
  void add_table(const LayoutEntry& table) {
    BindGroupState::Entry& entry = group_.entries.emplace_back();
    if (table.kind != BindingKind::sampled_texture || table.numeric == Numeric::floating) return;
    entry.filtering.unfilterable = "a table of integer textures";
    group_.has_unfilterable = true;
  }

  Result<Viewed> hold(const TextureView& view) override {
    auto viewed = view_of_texture(view, device_);
    HALYARD_TRY(viewed);
    const auto& texture = Internals::texture(view);
    HALYARD_TRY(texture->check_lasts("a bind group"));
    const auto [held, fresh] = textures_.emplace(texture.get(), plan::count(group_.textures));
    if (fresh) group_.textures.push_back(texture);
    viewed->texture = held->second;
    return viewed;
  }

  Result<> hold(const std::shared_ptr<SamplerState>& sampler) override {
    if (sampler->device.get() != &device_) return other_device(sampler->name());
    group_.samplers.push_back(sampler);
    return {};
  }

 private:
  BindGroupState& group_;
  DeviceState& device_;
  std::unordered_map<const TextureState*, std::uint32_t> textures_;
};

/// `places` has one in `layout` for each entry.
Result<Owned<HalyardGroup>> write_set(const BindGroupState& group, HalyardLayout* layout,
                                      std::span<const HalyardPlace> places, std::uint32_t set) {
  std::vector<NativeTexture*> textures;
  textures.reserve(group.textures.size());
  for (const auto& texture : group.textures) textures.push_back(texture->native.get());
  std::vector<HalyardImage> images;
  HALYARD_TRY(resolve_images(group.images, textures, images));

  std::vector<HalyardDescriptor> descriptors;
  std::vector<HalyardResource> resources;
  for (std::size_t index = 0; index < group.entries.size(); ++index) {
    const HalyardPlace& place = places[index];
    if (place.binding == plan::kNone || place.set != set || plan::has_table({&place, 1})) continue;
    const BindGroupState::Entry& entry = group.entries[index];
    const auto [first, count] = entry.images;
    const std::uint32_t resource = plan::count(resources);
    descriptors.push_back({place.binding, count > 0
                                              ? HalyardRange{resource, first, count}
                                              : HalyardRange{resource, entry.offset, entry.size}});
    resources.push_back({.buffer = entry.buffer});
  }
  Counters counted;
  return group.device->create_group(layout, set, descriptors, resources, images, counted);
}

Result<> check_sampler_pairs(const BindGroupState& group, const Bindable& pipeline) {
  return check_sampler_pairs(pipeline,
                             [&](std::size_t index) { return group.entries[index].filtering; });
}

Result<> set_up_for_pipeline(BindGroupState& group, const List<Binding>& bind) {
  const Bindable& pipeline = *group.pipeline;
  DeviceState& device = *group.device;
  if (pipeline.device != group.device) return other_device(pipeline.name());
  HALYARD_TRY(pipeline.check_count(bind));
  GroupBuilder builder(group, device);
  for (std::size_t index = 0; index < bind.size(); ++index) {
    const Result<> added = builder.add(bind[index], pipeline.linked().bindings[index]);
    if (!added) return pipeline.at_binding(index, added.error());
  }
  HALYARD_TRY(check_sampler_pairs(group, pipeline));
  if (!device.has_texture_views) HALYARD_TRY(check_one_part_of_each(pipeline, group.images));
  if (!device.planning.sets) return {};
  for (const std::uint32_t set : pipeline.seating().sets) {
    auto handle =
        write_set(group, pipeline.pipeline->recipe->layout, pipeline.seating().places, set);
    HALYARD_TRY(handle);
    group.handles.push_back(std::move(*handle));
  }
  return {};
}

Result<> fill_tables(BindGroupState& group, const BindGroupDesc& desc) {
  group.handles.emplace_back();
  group.tables = std::make_shared<Tables>(group);
  for (std::size_t index = 0; index < desc.bind.size(); ++index) {
    if (!desc.layout[index].table) continue;
    HALYARD_TRY(group.tables->update(desc.layout[index].binding, 0, elements_of(desc.bind[index])));
  }
  return {};
}

Result<> set_up_for_layout(BindGroupState& group, const BindGroupDesc& desc) {
  DeviceState& device = *group.device;
  group.layout = dynamic_first(desc.layout);
  HALYARD_TRY(check_layouts({&group.layout, 1}, device.info));
  if (desc.bind.size() != desc.layout.size()) {
    return fail(ErrorCode::binding_mismatch, {"its layout has ", desc.layout.size(),
                                              " entries, and it is given ", desc.bind.size()});
  }
  GroupBuilder builder(group, device);
  for (const bool dynamic : {true, false}) {
    for (std::size_t index = 0; index < desc.bind.size(); ++index) {
      const LayoutEntry& entry = desc.layout[index];
      if (entry.dynamic_offset != dynamic) continue;
      if (entry.table) {
        builder.add_table(entry);
        continue;
      }
      const Result<> added = builder.add(desc.bind[index], binding_for(entry));
      if (!added) return fail({"binding ", entry.binding}, added.error());
    }
    if (dynamic) group.dynamic_count = plan::count(group.entries);
  }
  if (!device.planning.sets) return {};
  if (std::ranges::any_of(group.layout, &LayoutEntry::table)) return fill_tables(group, desc);
  auto handle = write_layout_set(group);
  HALYARD_TRY(handle);
  group.handles.push_back(std::move(*handle));
  return {};
}

bool take_the_same_images(const BindingInfo& a, const BindingInfo& b) {
  const auto type_of = [](const BindingInfo& it) {
    return std::tie(it.dimension, it.numeric, it.multisampled, it.compares, it.format);
  };
  return a.access == Access::none || type_of(a) == type_of(b);
}

}  // namespace

Result<BindGroupState::Entry> buffer_entry(const Binding& binding, const BindingInfo& declared,
                                           DeviceState& device) {
  const Range& range = Internals::range(binding);
  const auto found = buffer_of(range, device);
  HALYARD_TRY(found);
  if (declared.access == Access::none) return {};
  const BufferState& buffer = **found;
  if (range.size() == 0) {
    const auto placeholder = device.placeholder();
    HALYARD_TRY(placeholder);
    const auto& [id, size, memory] = **placeholder;
    HALYARD_TRY(check_empty_binding(declared, size, buffer.name()));
    return BindGroupState::Entry{id, memory.buffer.get(), 0, size};
  }
  const Limits& limits = device.info.limits;
  const auto touched = check_binding(binding, declared, limits, buffer.name());
  HALYARD_TRY(touched);
  const std::uint64_t room = buffer.memory.size - range.offset() - range.size();
  const bool storage = declared.kind == BindingKind::storage_buffer;
  return BindGroupState::Entry{
      .buffer_id = buffer.id,
      .buffer = buffer.memory.buffer.get(),
      .offset = range.offset(),
      .size = range.size(),
      .touched = *touched,
      .max_offset = static_cast<std::uint32_t>(std::min<std::uint64_t>(room, UINT32_MAX - 1)),
      .alignment = storage ? limits.storage_alignment : limits.uniform_alignment};
}

Result<Owned<HalyardGroup>> write_layout_set(const BindGroupState& group) {
  const plan::Layout layout =
      plan::explicit_layout({&group.layout, 1}, all_stages(group.device->info), 0);
  const auto handle = group.device->layout(layout);
  HALYARD_TRY(handle);
  return write_set(group, *handle, layout.places, 0);
}

Result<> set_up(BindGroupState& group, const BindGroupDesc& desc,
                const std::shared_ptr<DeviceState>& device) {
  group.device = device;
  const std::array given{static_cast<bool>(desc.kernel), static_cast<bool>(desc.pipeline),
                         !desc.layout.empty()};
  if (std::ranges::count(given, true) > 1) {
    return fail(ErrorCode::invalid_argument,
                {"it has more than one of a kernel, a render pipeline and a layout"});
  }
  group.entries.reserve(desc.bind.size());
  if (!desc.layout.empty()) return set_up_for_layout(group, desc);
  group.pipeline = Internals::state(desc.kernel);
  if (desc.pipeline) group.pipeline = Internals::state(desc.pipeline);
  if (!group.pipeline) {
    return fail(ErrorCode::invalid_argument,
                {"it has no kernel or render pipeline, and its layout is empty; a set without "
                 "bindings needs no bind group"});
  }
  return set_up_for_pipeline(group, desc.bind);
}

Result<> BindGroupState::check_serves(const Bindable& other) const {
  if (other.shaders == pipeline->shaders) return {};
  const std::vector<BindingInfo>& declared = other.linked().bindings;
  if (other.pipeline->recipe->layout != pipeline->pipeline->recipe->layout ||
      !plan::same_places(other.seating().places, pipeline->seating().places) ||
      !std::ranges::equal(declared, pipeline->linked().bindings, take_the_same_images)) {
    return fail(ErrorCode::binding_mismatch,
                {name(), " was made for ", pipeline->name(), ", and ", other.name(),
                 " does not use the same kinds of binding in the same places"});
  }
  for (std::size_t index = 0; index < entries.size(); ++index) {
    const Entry& entry = entries[index];
    if (entry.buffer == nullptr) continue;
    const auto fits = check_min_size(entry.size, declared[index], name());
    if (!fits) return other.at_binding(index, fits.error());
  }
  return has_unfilterable ? check_sampler_pairs(*this, other) : Result<>();
}

}  // namespace halyard::detail
