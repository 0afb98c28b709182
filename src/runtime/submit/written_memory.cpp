#include "runtime/submit/written_memory.hpp"

#include <map>

#include "plan/seen_bytes.hpp"
#include "runtime/handles/internals.hpp"
#include "runtime/resources/tables.hpp"

namespace halyard::detail {

ResourceAccesses::ResourceAccesses(const GraphState& graph)
    : resources_(graph.work.resources.size()) {
  for (const plan::Use& use : graph.work.uses) {
    Resource& resource = resources_[use.resource];
    resource.memory = graph.memory_id(use.resource);
    resource.is_read |= reads(use.access);
    resource.is_written |= writes(use.access);
  }

  const plan::Work& work = graph.work;
  std::pmr::unsynchronized_pool_resource nodes;
  plan::SeenBytes seen(&nodes);
  for (const plan::Command& command : work.commands) {
    for (const bool reading : {true, false}) {
      for (const plan::Use& use : plan::slice(work.uses, command.uses)) {
        Resource& resource = resources_[use.resource];
        const plan::Resource& declared = work.resources[use.resource];
        const bool matters = resource.is_written && !declared.transient &&
                             (resource.is_read || declared.texture != plan::kNone);
        if (!matters || (reads(use.access) || command.leaves_gaps) != reading) continue;
        seen.add(use, [&](std::uint64_t begin, std::uint64_t end) {
          if (!reading) resource.written_first.push_back({resource.memory, begin, end});
        });
      }
    }
  }
}

WrittenMemory ResourceAccesses::written(const Retained& retained, const plan::Footprint& fixed,
                                        const GraphResources& locals,
                                        const List<SlotBinding>& slots,
                                        AddressedBuffers& addressed) const {
  WrittenMemory found;
  std::map<std::uint64_t, std::shared_ptr<BufferState>> buffers;
  std::map<std::uint64_t, std::shared_ptr<TextureState>> textures;
  const auto know = [](auto& known, const auto& states) {
    for (const auto& state : states) known.emplace(state->id, state);
  };
  know(buffers, retained.buffers);
  know(textures, retained.textures);
  for (const auto& group : retained.groups) know(buffers, group->buffers);

  const auto add_written_first = [&](const Resource& resource, const Range& whole) {
    for (const plan::Extent& it : resource.written_first) {
      found.ranges_written_first.push_back(whole.slice(it.begin, it.end - it.begin));
    }
  };
  const auto add_texture = [&](const Resource& resource, const Texture& texture) {
    std::uint64_t first = 0;
    for (const plan::Extent& it : resource.written_first) first += it.end - it.begin;
    if (first == plan::subresources_of(texture.shape()))
      found.textures_written_first.push_back(texture);
    found.textures.push_back(texture);
  };

  for (const Resource& resource : resources_) {
    if (!resource.is_written || resource.memory == 0) continue;
    if (const auto texture = textures.find(resource.memory); texture != textures.end()) {
      add_texture(resource, Internals::wrap<Texture>(texture->second));
      continue;
    }
    const auto buffer = Internals::wrap<Buffer>(buffers[resource.memory]);
    add_written_first(resource, buffer);
    for (const plan::Extent& extent : fixed.written_in(resource.memory)) {
      found.ranges.push_back(
          {buffer.slice(extent.begin, extent.end - extent.begin), resource.is_read});
    }
  }

  const auto slot_of = [&](std::uint32_t key) -> const Resource& {
    return resources_[locals.all(GraphResources::Kind::slot)[GraphResources::index_of(key)]
                          .resource];
  };
  for (const SlotBinding& binding : slots) {
    if (const auto* memory = Internals::memory(binding)) {
      const Resource& slot = slot_of(Internals::resource(memory->slot));
      if (slot.is_written) found.ranges.push_back({memory->range, slot.is_read});
      add_written_first(slot, memory->range);
    } else if (const auto* image = Internals::image(binding)) {
      const Resource& slot = slot_of(Internals::local(image->slot));
      if (slot.is_written) add_texture(slot, image->texture);
    }
  }

  if (fixed.has_everything()) {
    std::erase_if(found.ranges, [](const WrittenMemory::Part& part) {
      return Internals::buffer(part.range)->addressed.load();
    });
    std::erase_if(found.ranges_written_first,
                  [](const Range& range) { return Internals::buffer(range)->addressed.load(); });
    for (auto& buffer : addressed.all()) {
      if (buffer->is_destroyed()) continue;
      found.ranges.push_back({Internals::wrap<Buffer>(std::move(buffer)), true});
    }
  }
  return found;
}

void add_written_elements(const GraphTables& tables, WrittenMemory& found) {
  if (tables.used.empty()) return;
  // Any element may be read first.
  found.ranges_written_first.clear();
  found.textures_written_first.clear();
  for (WrittenMemory::Part& part : found.ranges) part.is_read = true;
  for (const UsedTable& table : tables.used) {
    if (!writes(table.access)) continue;
    for (TableElement& it : tables.groups[table.group].state->tables->elements_in(table.entry)) {
      if (it.texture) found.textures.push_back(Internals::wrap<Texture>(std::move(it.texture)));
      if (it.range.touched.size == 0) continue;
      const auto buffer = Internals::wrap<Buffer>(std::move(it.buffer));
      found.ranges.push_back(
          {buffer.slice(it.range.offset + it.range.touched.offset, it.range.touched.size), true});
    }
  }
}

}  // namespace halyard::detail
