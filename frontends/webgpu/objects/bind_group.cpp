#include "objects/bind_group.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <ranges>

#include "base/chain.hpp"
#include "objects/buffer.hpp"
#include "objects/texture.hpp"

namespace halyard::webgpu {
namespace {

const WGPUBindGroupEntry& entry_for(std::span<const WGPUBindGroupEntry> entries, std::size_t index,
                                    std::uint32_t binding) {
  if (entries[index].binding == binding) return entries[index];
  const auto found = std::ranges::find(entries, binding, &WGPUBindGroupEntry::binding);
  if (found == entries.end()) {
    fail("the layout has it, and the entries have only {}",
         fmt::to_string(
             fmt::join(entries | std::views::transform(&WGPUBindGroupEntry::binding), ", ")));
  }
  return *found;
}

/// Finds the entry's resource, and adds what tells it from others to `key`.
Bound identify(const Context& device, const BindingSlot& slot, const WGPUBindGroupEntry& entry,
               Key& key) {
  check_chain(entry.nextInChain);
  const auto only = [&](auto* object) -> auto& {
    const int given = (entry.buffer != nullptr ? 1 : 0) + (entry.sampler != nullptr ? 1 : 0) +
                      (entry.textureView != nullptr ? 1 : 0);
    if (given != 1 || object == nullptr) {
      fail("the layout has {}, so the entry must have that and nothing else", describe(slot.type));
    }
    key.add(object->name.id);
    return usable(device, object, "the resource");
  };
  const BindingKind kind = kind_of(slot.type);
  if (is_buffer(kind)) {
    Buffer& buffer = only(from(entry.buffer));
    const std::uint64_t size = buffer.size_from(entry.offset, entry.size);
    key.add(entry.offset, size);
    return {.resource = &buffer, .offset = entry.offset, .size = size};
  }
  if (kind == BindingKind::sampler) {
    only(from(entry.sampler));
    return {};
  }
  const TextureView& view = only(from(entry.textureView));
  key.add(view.name.part, std::bit_cast<std::uint32_t>(view.info.swizzle));
  return {.resource = view.texture.get(), .part = view.info.part};
}

Binding checked_binding(const Caps& caps, const BindingSlot& slot, const WGPUBindGroupEntry& entry,
                        const Bound& bound) {
  if (const Buffer* buffer = from(entry.buffer)) {
    buffer->require_usage(slot.type == BindingType::uniform ? WGPUBufferUsage_Uniform
                                                            : WGPUBufferUsage_Storage);
    buffer->require_range(bound.offset, bound.size);
    within("in", *buffer, [&] { check_bound_range(slot, bound.offset, bound.size, caps.limits); });
    return buffer->native.slice(bound.offset, bound.size);
  }
  if (const Sampler* sampler = from(entry.sampler)) {
    within("for", *sampler, [&] { check_bound_sampler(slot, sampler->content->desc); });
    return sampler->content->native;
  }
  const TextureView& view = *from(entry.textureView);
  within("in", *view.texture,
         [&] { check_bound_view(slot, view.info, view.texture->info.shape.samples, caps); });
  return view.texture->native.view(view.native_part());
}

}  // namespace

void BindGroup::create(const WGPUBindGroupDescriptor& descriptor) {
  check_chain(descriptor.nextInChain);
  const BindGroupLayout& given = usable(*device, from(descriptor.layout), "its layout");
  const std::vector<BindingSlot>& slots = given.content->slots;
  const auto entries = items_of(descriptor.entries, descriptor.entryCount, "entries");
  require(
      entries.size() == slots.size(), "it has {} entries, and {} has {}{}", entries.size(), given,
      slots.size(),
      given.is_automatic ? "; an automatic layout has only the bindings that its shaders use" : "");
  const auto for_each_slot = [&](const auto& visit) {
    for (std::size_t index = 0; index < slots.size(); ++index) {
      const BindingSlot& slot = slots[index];
      within("binding", slot.binding,
             [&] { visit(slot, entry_for(entries, index, slot.binding), index); });
    }
  };

  Key key;
  key.add(given.content->id);
  bound.reserve(slots.size());
  for_each_slot([&](const BindingSlot& slot, const WGPUBindGroupEntry& entry, std::size_t) {
    bound.push_back(identify(*device, slot, entry, key));
  });
  content = device->bind_groups.get(key, [&] {
    auto made = std::make_shared<GroupContent>();
    made->layout = given.content;
    made->bindings.reserve(slots.size());
    for_each_slot([&](const BindingSlot& slot, const WGPUBindGroupEntry& entry, std::size_t index) {
      made->bindings.push_back(checked_binding(device->caps, slot, entry, bound[index]));
    });
    return made;
  });
  name = {content->id, given.exclusive};
}

void BindGroup::make_native() const {
  content->native = must(device->native.create_bind_group(
      {.label = label(), .bind = content->bindings, .layout = layout().native}));
  content->bindings = {};
}

}  // namespace halyard::webgpu
