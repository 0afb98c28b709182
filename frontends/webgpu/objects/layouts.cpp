#include "objects/layouts.hpp"

#include <utility>

#include "base/chain.hpp"

namespace halyard::webgpu {

std::shared_ptr<const LayoutContent> intern_layout(Context& device,
                                                   std::vector<BindingSlot> slots) {
  Key key;
  for (const BindingSlot& it : slots) {
    key.add(it.binding, it.visibility, it.type, it.dynamic, it.min_size, it.dimension,
            it.multisampled, it.format, it.is_external);
  }
  return device.layouts.get(key, [&] {
    check_slots(slots, device.caps);
    LayoutContent made{.slots = std::move(slots)};
    for (std::uint32_t index = 0; index < made.slots.size(); ++index) {
      if (made.slots[index].dynamic) made.dynamic.push_back(index);
      made.native.push_back(made.slots[index].native());
    }
    return std::make_shared<const LayoutContent>(std::move(made));
  });
}

void check_layouts(const LayoutList& groups, const Caps& caps) {
  std::vector<BindingSlot> all;
  for (const auto& group : groups) all.insert(all.end(), group->slots.begin(), group->slots.end());
  check_binding_counts(all, caps.limits);
}

void BindGroupLayout::create(const WGPUBindGroupLayoutDescriptor& descriptor) {
  content = intern_layout(*device, read_layout(descriptor, device->caps));
}

void PipelineLayout::create(const WGPUPipelineLayoutDescriptor& descriptor) {
  const WGPULimits& limits = device->caps.limits;
  check_chain(descriptor.nextInChain);
  require_limit("the number of bind group layouts", descriptor.bindGroupLayoutCount,
                "maxBindGroups", limits.maxBindGroups);
  require_limit("immediateSize", descriptor.immediateSize, "maxImmediateSize",
                limits.maxImmediateSize);
  require_multiple("immediateSize", descriptor.immediateSize, 4);
  content.immediate_size = descriptor.immediateSize;
  for (const WGPUBindGroupLayout handle :
       items_of(descriptor.bindGroupLayouts, descriptor.bindGroupLayoutCount, "bindGroupLayouts")) {
    if (handle == nullptr) {
      content.groups.push_back(intern_layout(*device, {}));
      continue;
    }
    const BindGroupLayout& layout = usable(*device, from(handle), "a layout");
    require(layout.exclusive == 0, "{} is part of a pipeline's automatic layout", layout);
    content.groups.push_back(layout.content);
  }
  check_layouts(content.groups, device->caps);
}

}  // namespace halyard::webgpu
