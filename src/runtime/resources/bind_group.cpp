#include "runtime/resources/bind_group.hpp"

#include <algorithm>

#include "runtime/device/device.hpp"
#include "runtime/handles/internals.hpp"
#include "runtime/pipelines/render_pipeline.hpp"

namespace halyard::detail {
namespace {

Result<BindGroupState::Entry> entry_for(const Binding& binding, const BindingInfo& declared,
                                        DeviceState& device) {
  const Range& range = Internals::range(binding);
  if (!range) return {};
  const auto buffer = buffer_of(range, device);
  HALYARD_TRY(buffer);
  if (declared.access == Access::none) return {};
  if (range.size() == 0) {
    const auto placeholder = device.placeholder();
    HALYARD_TRY(placeholder);
    const auto& [id, size, memory] = **placeholder;
    HALYARD_TRY(check_empty_binding(declared, size, (*buffer)->name()));
    return BindGroupState::Entry{id, memory.buffer.get(), 0, size};
  }
  const auto touched = check_binding(binding, declared, device.info.limits, (*buffer)->name());
  HALYARD_TRY(touched);
  return BindGroupState::Entry{(*buffer)->id, (*buffer)->memory.buffer.get(), range.offset(),
                               range.size(), *touched};
}

class GroupHolder final : public ImageHolder {
 public:
  explicit GroupHolder(BindGroupState& group) : group_(group) {}

  Result<Viewed> hold(const TextureView& view) override {
    auto viewed = view_of_texture(view, *group_.pipeline->device);
    HALYARD_TRY(viewed);
    const auto& texture = Internals::texture(view);
    HALYARD_TRY(texture->check_lasts("a bind group"));
    auto& held = group_.textures;
    viewed->texture = static_cast<std::uint32_t>(std::ranges::find(held, texture) - held.begin());
    if (viewed->texture == held.size()) held.push_back(texture);
    return viewed;
  }

  Result<> hold(const std::shared_ptr<SamplerState>& sampler) override {
    if (sampler->device != group_.pipeline->device) return other_device(sampler->name());
    group_.samplers.push_back(sampler);
    return {};
  }

 private:
  BindGroupState& group_;
};

Result<> write_sets(BindGroupState& group, DeviceState& device) {
  std::vector<NativeTexture*> textures;
  std::vector<HalyardImage> images;
  std::vector<HalyardResource> resources;
  textures.reserve(group.textures.size());
  for (const auto& texture : group.textures) textures.push_back(texture->native.get());
  HALYARD_TRY(resolve_images(group.images.all(), textures, images));

  const plan::Seating& seating = group.pipeline->seating();
  for (const std::uint32_t set : seating.sets) {
    std::vector<HalyardDescriptor> descriptors;
    resources.clear();
    for (std::size_t index = 0; index < group.entries.size(); ++index) {
      const HalyardPlace& place = seating.places[index];
      if (place.binding == plan::kNone || place.set != set) continue;
      const BindGroupState::Entry& entry = group.entries[index];
      const auto [first, count] = group.images.span_of(index);
      const std::uint32_t resource = plan::count(resources);
      descriptors.push_back(
          {place.binding, count > 0 ? HalyardRange{resource, first, count}
                                    : HalyardRange{resource, entry.offset, entry.size}});
      resources.push_back({.buffer = entry.buffer});
    }
    Counters counted;
    auto handle = device.create_group(group.pipeline->pipeline->recipe->layout, set, descriptors,
                                      resources, images, counted);
    HALYARD_TRY(handle);
    group.handles.push_back(std::move(*handle));
  }
  return {};
}

}  // namespace

Result<> set_up(BindGroupState& group, const BindGroupDesc& desc, DeviceState& device) {
  if (desc.kernel && desc.pipeline) {
    return fail(ErrorCode::invalid_argument, {"it has both a kernel and a render pipeline"});
  }
  group.pipeline = Internals::state(desc.kernel);
  if (desc.pipeline) group.pipeline = Internals::state(desc.pipeline);
  if (!group.pipeline) return empty_handle("Kernel or RenderPipeline");
  const Bindable& pipeline = *group.pipeline;
  if (pipeline.device.get() != &device) return other_device(pipeline.name());
  HALYARD_TRY(pipeline.check_complete(desc.bind));

  group.entries.reserve(desc.bind.size());
  for (std::size_t index = 0; index < desc.bind.size(); ++index) {
    const auto entry = entry_for(desc.bind[index], pipeline.linked().bindings[index], device);
    if (!entry) return pipeline.at_binding(index, entry.error());
    group.entries.push_back(*entry);
    if (entry->buffer == nullptr) continue;
    group.buffers.push_back(Internals::buffer(Internals::range(desc.bind[index])));
  }
  GroupHolder holder(group);
  HALYARD_TRY(group.images.gather(pipeline, desc.bind, holder));
  return device.planning.sets ? write_sets(group, device) : Result<>();
}

bool take_the_same_images(const BindingInfo& a, const BindingInfo& b) {
  const auto type_of = [](const BindingInfo& it) {
    return std::tie(it.dimension, it.numeric, it.multisampled, it.compares, it.format);
  };
  return a.access == Access::none || type_of(a) == type_of(b);
}

Result<> BindGroupState::check_serves(const Bindable& other) const {
  if (other.shaders == pipeline->shaders) return {};
  if (other.device != pipeline->device) return other_device(name());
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
  return other.linked().has_images ? images.check_together(other) : Result<>();
}

}  // namespace halyard::detail
