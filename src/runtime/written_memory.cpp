#include "runtime/written_memory.hpp"

#include <map>

#include "runtime/bind_group.hpp"
#include "runtime/device.hpp"
#include "runtime/internals.hpp"

namespace halyard::detail {

ResourceAccesses::ResourceAccesses(const GraphState& graph)
    : resources_(graph.work.resources.size()) {
  for (const plan::Use& use : graph.work.uses) {
    Resource& resource = resources_[use.resource];
    resource.memory = graph.memory_id(use.resource);
    resource.is_read |= reads(use.access);
    resource.is_written |= writes(use.access);
  }
}

WrittenMemory ResourceAccesses::written(const Retained& retained, const plan::Footprint& fixed,
                                        const Locals& locals, const List<SlotBinding>& slots,
                                        DeviceState& device) const {
  WrittenMemory found;
  std::map<std::uint64_t, std::shared_ptr<BufferState>> buffers;
  std::map<std::uint64_t, std::shared_ptr<TextureState>> textures;
  const auto know = [](auto& known, const auto& states) {
    for (const auto& state : states) known.emplace(state->id, state);
  };
  know(buffers, retained.buffers);
  know(textures, retained.textures);
  for (const auto& group : retained.groups) know(buffers, group->buffers);

  for (const Resource& resource : resources_) {
    if (!resource.is_written || resource.memory == 0) continue;
    if (const auto texture = textures.find(resource.memory); texture != textures.end()) {
      found.textures.push_back(Internals::wrap<Texture>(texture->second));
      continue;
    }
    if (!buffers.contains(resource.memory)) continue;  // The placeholder for an empty range.
    const auto buffer = Internals::wrap<Buffer>(buffers[resource.memory]);
    for (const plan::Extent& extent : fixed.written_in(resource.memory)) {
      found.ranges.push_back(
          {buffer.slice(extent.begin, extent.end - extent.begin), resource.is_read});
    }
  }

  const auto slot_of = [&](std::uint32_t key) -> const Resource& {
    return resources_[locals.all(Locals::Kind::slot)[Locals::index_of(key)].resource];
  };
  for (const SlotBinding& binding : slots) {
    if (const auto* memory = Internals::memory(binding)) {
      const Resource& slot = slot_of(Internals::resource(memory->slot));
      if (slot.is_written) found.ranges.push_back({memory->range, slot.is_read});
    } else if (const auto* image = Internals::image(binding);
               slot_of(Internals::local(image->slot)).is_written) {
      found.textures.push_back(image->texture);
    }
  }

  if (fixed.has_everything()) {
    std::erase_if(found.ranges, [](const WrittenMemory::Part& part) {
      return Internals::buffer(part.range)->addressed.load();
    });
    for (auto& buffer : device.addressed_buffers.all()) {
      found.ranges.push_back({Internals::wrap<Buffer>(std::move(buffer)), true});
    }
  }
  return found;
}

}  // namespace halyard::detail
