#include "commands/bound_state.hpp"

#include <bit>
#include <vector>

#include "objects/buffer.hpp"

namespace halyard::webgpu {

void BoundState::reset() {
  pipeline_ = nullptr;
  groups_ = {};
  groups_are_checked_ = false;
  immediate_words_ = 0;
  vertex_sizes_ = {};
  index_size_ = 0;
}

void BoundState::set_pipeline(const Pipeline& pipeline) {
  groups_are_checked_ &= pipeline_ == &pipeline;
  pipeline_ = &pipeline;
}

void BoundState::set_group(std::uint32_t index, const BindGroup* group, Words offsets) {
  require(index < caps_.limits.maxBindGroups, "the index is {}, and maxBindGroups is {}", index,
          caps_.limits.maxBindGroups);
  const std::size_t wanted = group != nullptr ? group->layout().dynamic.size() : 0;
  require(offsets.size() == wanted, "{} dynamic offsets are given, and the bind group takes {}",
          offsets.size(), wanted);
  for (std::size_t each = 0; each < wanted; ++each) {
    const std::uint32_t slot = group->layout().dynamic[each];
    const Bound& bound = group->bound[slot];
    const std::uint32_t alignment = offset_alignment(group->layout().slots[slot], caps_.limits);
    require((offsets[each] & (alignment - 1)) == 0,
            "a dynamic offset for {} is {}, and must be a multiple of {}", *group, offsets[each],
            alignment);
    static_cast<const Buffer&>(*bound.resource)
        .require_range(bound.offset + offsets[each], bound.size);
  }
  groups_are_checked_ &= groups_[index].group == group;
  groups_[index] = {group, offsets};
}

void BoundState::set_immediates(std::uint32_t offset, std::size_t words) {
  require_multiple("the offset", offset, 4);
  require_limit("the end of the data", offset + (4 * words), "maxImmediateSize",
                caps_.limits.maxImmediateSize);
  if (words != 0) immediate_words_ |= UINT64_MAX >> (64 - words) << (offset / 4);
}

void BoundState::set_vertices(std::uint32_t slot, const Buffer* buffer, std::uint64_t offset,
                              std::uint64_t size) {
  require(slot < caps_.limits.maxVertexBuffers, "the slot is {}, and maxVertexBuffers is {}", slot,
          caps_.limits.maxVertexBuffers);
  if (buffer == nullptr) {
    require(offset == 0 && size == 0, "with no buffer, the offset and the size must be zero");
    return vertex_sizes_[slot].reset();
  }
  buffer->require_usage(WGPUBufferUsage_Vertex);
  require_multiple("the offset", offset, 4);
  buffer->require_range(offset, size);
  vertex_sizes_[slot] = size;
}

void BoundState::set_indices(const Buffer& buffer, std::uint32_t index_size, std::uint64_t offset,
                             std::uint64_t size) {
  require(index_size != 0, "the index format is undefined");
  buffer.require_usage(WGPUBufferUsage_Index);
  require((offset & (index_size - 1)) == 0, "the offset is {}, and must be a multiple of {}",
          offset, index_size);
  buffer.require_range(offset, size);
  index_size_ = index_size;
  index_count_ = index_size == 2 ? size / 2 : size / 4;
}

void BoundState::check_groups() {
  require(pipeline_ != nullptr, "no pipeline is set");
  const PipelineContent& needs = *pipeline_->content;
  if (!groups_are_checked_) {
    for (std::uint32_t index = 0; index < needs.groups.size(); ++index) {
      if (needs.groups[index]->slots.empty()) continue;
      const BindGroup* group = groups_[index].group;
      require(group != nullptr, "{} needs a bind group at index {}", *pipeline_, index);
      require(group->layout().equals(*needs.groups[index]),
              "the layout of {}, at index {}, is not the one that {} has there", *group, index,
              *pipeline_);
      require(group->exclusive() == pipeline_->exclusive(),
              "{}, at index {}, was not made for {}, and an automatic layout serves only its own "
              "pipeline",
              *group, index, *pipeline_);
    }
    for (const auto& [index, slot, size] : needs.sizes) {
      const BindGroup& group = *groups_[index].group;
      require(group.bound[slot].size >= size, "binding {} of {} has {} bytes, and {} needs {}",
              group.layout().slots[slot].binding, group, group.bound[slot].size, *pipeline_, size);
    }
    const std::uint64_t unset = needs.immediate_words & ~immediate_words_;
    require(unset == 0, "{} has immediate data at offset {}, which has not been set", *pipeline_,
            4 * std::countr_zero(unset));
    groups_are_checked_ = true;
  }
  if (needs.writable_slots > 1 && !caps_.lenient) check_aliasing();
}

void BoundState::check_aliasing() const {
  struct Written {
    const Bound* bound;
    std::uint64_t offset;
    WGPUShaderStage stages;
  };
  fmt::basic_memory_buffer<Written, 16> earlier;
  const LayoutList& layouts = pipeline_->content->groups;
  for (std::size_t index = 0; index < layouts.size(); ++index) {
    const auto& [group, offsets] = groups_[index];
    std::size_t dynamic = 0;
    for (std::size_t at = 0; const BindingSlot& slot : layouts[index]->slots) {
      const Bound& bound = group->bound[at++];
      const std::uint64_t offset = bound.offset + (slot.dynamic ? offsets[dynamic++] : 0);
      if (!is_writable(slot.type)) continue;
      for (const Written& other : earlier) {
        if (other.bound->resource.get() != bound.resource.get() ||
            (other.stages & slot.visibility) == 0)
          continue;
        const bool overlaps =
            slot.type == BindingType::storage
                ? offset < other.offset + other.bound->size && other.offset < offset + bound.size
                : bound.part.overlaps(other.bound->part);
        require(!overlaps, "binding {} of {} overlaps another writable binding of {}", slot.binding,
                *group, *bound.resource);
      }
      earlier.push_back({&bound, offset, slot.visibility});
    }
  }
}

void BoundState::check_dispatch(UsageScope& scope) {
  check_groups();
  const LayoutList& layouts = pipeline_->content->groups;
  for (std::size_t index = 0; index < layouts.size(); ++index) {
    if (!layouts[index]->slots.empty()) scope.add(*groups_[index].group);
  }
}

void BoundState::check_draw(std::uint64_t vertex_end, std::uint64_t instance_end) {
  check_groups();
  for (std::uint32_t slot = 0; const VertexNeed& need : pipeline_->content->render.vertices) {
    const std::uint32_t index = slot++;
    if (!need.is_used) continue;
    const std::optional<std::uint64_t>& size = vertex_sizes_[index];
    if (!size) fail("{} needs a vertex buffer in slot {}", *pipeline_, index);
    const std::uint64_t end = need.per_instance ? instance_end : vertex_end;
    const std::uint64_t reach = end == 0 ? 0 : ((end - 1) * need.stride) + need.reach;
    require(reach <= *size, "the draw reads {} bytes of vertex buffer slot {}, which has {}", reach,
            index, *size);
  }
}

void BoundState::check_indices(std::uint64_t end) const {
  require(index_size_ != 0, "no index buffer is set");
  require(end <= index_count_, "the draw reads {} indices, and the index buffer has {}", end,
          index_count_);
  const RenderState& state = pipeline_->content->render;
  require(!state.is_strip || state.strip_index_size == index_size_ ||
              (state.strip_index_size == 0 && caps_.lenient),
          "the stripIndexFormat of {} is not the format of the index buffer", *pipeline_);
}

}  // namespace halyard::webgpu
