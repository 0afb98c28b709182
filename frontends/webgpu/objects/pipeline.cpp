#include "objects/pipeline.hpp"

#include <algorithm>
#include <utility>

#include "base/chain.hpp"

namespace halyard::webgpu {
namespace {

using Stages = std::vector<std::shared_ptr<const StageContent>>;

std::optional<PipelineLayoutContent> layout_in(const Context& device, WGPUPipelineLayout layout) {
  if (layout == nullptr) return std::nullopt;
  return usable(device, from(layout), "the layout").content;
}

PipelineLayoutContent derive_layout(Context& device, const Stages& stages) {
  std::vector<const StageInterface*> interfaces;
  for (const auto& stage : stages) interfaces.push_back(&stage->interface);
  PipelineLayoutContent layout{.immediate_size = device.caps.limits.maxImmediateSize};
  for (std::vector<BindingSlot>& slots : automatic_layout(interfaces, device.caps)) {
    layout.groups.push_back(intern_layout(device, std::move(slots)));
  }
  check_layouts(layout.groups, device.caps);
  return layout;
}

void link_to_layout(const Stages& stages, PipelineLayoutContent layout, const Caps& caps,
                    PipelineContent& pipeline) {
  SlotLists slots;
  for (const auto& group : layout.groups) {
    slots.push_back(group->slots);
    for (const BindingSlot& slot : group->slots)
      pipeline.writable_slots += is_writable(slot.type) ? 1 : 0;
  }
  for (const auto& stage : stages) {
    const StageInterface& it = stage->interface;
    const std::vector<std::size_t> indices =
        check_against_layout(it, slots, pipeline.is_automatic, caps);
    for (std::size_t index = 0; index < indices.size(); ++index) {
      const BindingNeed& need = it.needs[index];
      if (slots[need.group][indices[index]].min_size < need.slot.min_size) {
        pipeline.sizes.push_back({need.group, indices[index], need.slot.min_size});
      }
    }
    require(it.entry.push_size <= layout.immediate_size,
            "'{}' has {} bytes of immediate data, and the layout allows {}", it.entry.name,
            it.entry.push_size, layout.immediate_size);
    pipeline.push_size = std::max(pipeline.push_size, it.entry.push_size);
    if (!caps.lenient) pipeline.immediate_words |= it.immediate_words;
  }
  pipeline.groups = std::move(layout.groups);
}

std::vector<halyard::BindGroupLayout> native_layouts(const LayoutList& groups) {
  std::vector<halyard::BindGroupLayout> layouts;
  layouts.reserve(groups.size());
  for (const auto& group : groups) layouts.push_back(group->native);
  return layouts;
}

Kernel make_kernel(const Context& device, std::string_view label, const StageContent& stage,
                   const LayoutList& groups) {
  check_compute_stage(stage.interface, device.caps.limits);
  return must(device.native.create_kernel({.label = label,
                                           .bundle = stage.bundle,
                                           .entry = stage.interface.entry.name,
                                           .constants = stage.constants,
                                           .build = Build::background,
                                           .layouts = native_layouts(groups)}));
}

halyard::RenderPipeline make_render_pipeline(const Context& device, std::string_view label,
                                             const Stages& stages, const RenderState& state,
                                             const LayoutList& groups) {
  require_limit("the number of bind groups and vertex buffers",
                groups.size() + state.vertices.size(), "maxBindGroupsPlusVertexBuffers",
                device.caps.limits.maxBindGroupsPlusVertexBuffers);
  check_render_stages(stages[0]->interface, stages.size() > 1 ? &stages[1]->interface : nullptr,
                      state, device.caps);
  if (!state.targets.can_exist(device.caps)) return {};
  RenderPipelineDesc desc = state.native;
  std::erase_if(desc.vertex_buffers, [](const auto& it) { return it.attributes.empty(); });
  if (stages.size() > 1 &&
      std::ranges::count(stages[1]->interface.entry.outputs, 0U, &Varying::location) == 0)
    desc.multisample.alpha_to_coverage = false;  // There is no alpha to take it from.
  desc.label = label;
  desc.build = Build::background;
  desc.layouts = native_layouts(groups);
  for (const auto& stage : stages) {
    const EntryPoint& entry = stage->interface.entry;
    (entry.stage == Stage::vertex ? desc.vertex : desc.fragment) = {stage->bundle, entry.name};
    desc.constants.insert(desc.constants.end(), stage->constants.begin(), stage->constants.end());
  }
  return must(device.native.create_render_pipeline(desc));
}

Key key_of(const Context& device, const PipelineRequest& request) {
  Key key;
  key.add(request.layout.has_value(), request.stages.size());
  if (request.layout) {
    key.add(request.layout->immediate_size, request.layout->groups.size());
    for (const auto& group : request.layout->groups) key.add(group->id);
  }
  for (const StageRequest& stage : request.stages) stage.add_to(key);
  if (request.render) request.render->add_to(key);
  if (device.profiler) key.add(request.label);
  return key;
}

}  // namespace

PipelineRequest::PipelineRequest(const Context& device,
                                 const WGPUComputePipelineDescriptor& descriptor)
    : label(label_of(&descriptor)), layout(layout_in(device, descriptor.layout)) {
  check_chain(descriptor.nextInChain);
  stages.emplace_back(device, Stage::compute, descriptor.compute);
}

PipelineRequest::PipelineRequest(const Context& device,
                                 const WGPURenderPipelineDescriptor& descriptor)
    : label(label_of(&descriptor)),
      layout(layout_in(device, descriptor.layout)),
      render(check_render_state(descriptor, device.caps)) {
  check_chain(descriptor.nextInChain);
  stages.emplace_back(device, Stage::vertex, descriptor.vertex);
  if (descriptor.fragment == nullptr) return;
  stages.emplace_back(device, Stage::fragment, *descriptor.fragment);
}

std::shared_ptr<const PipelineContent> build_pipeline(Context& device,
                                                      const PipelineRequest& request) {
  device.require_alive();
  return device.pipelines.get(key_of(device, request), [&] {
    Stages stages;
    for (const StageRequest& stage : request.stages) stages.push_back(compile_stage(device, stage));
    auto made = std::make_shared<PipelineContent>();
    made->is_automatic = !request.layout;
    link_to_layout(stages, request.layout ? *request.layout : derive_layout(device, stages),
                   device.caps, *made);
    if (request.render) {
      made->render = *request.render;
      made->native =
          make_render_pipeline(device, request.label, stages, made->render, made->groups);
    } else {
      made->kernel = make_kernel(device, request.label, *stages[0], made->groups);
    }
    return made;
  });
}

void Pipeline::adopt(std::shared_ptr<const PipelineContent> built) {
  content = std::move(built);
  const bool is_exclusive =
      content->is_automatic && !content->groups.empty() && !device->caps.lenient;
  name = {content->id, is_exclusive ? unique_id() : 0};
}

Ref<BindGroupLayout> Pipeline::layout_of_group(std::uint32_t index) const {
  auto layout = Ref<BindGroupLayout>::make(*device, "");
  layout->valid = device->guard("getting a bind group layout of", *this, [&] {
    require(valid, "it is invalid, as its creation failed");
    const std::uint32_t most = device->caps.limits.maxBindGroups;
    require(index < most, "the index is {}, and maxBindGroups is {}", index, most);
    layout->content =
        index < content->groups.size() ? content->groups[index] : intern_layout(*device, {});
    layout->exclusive = exclusive();
    layout->is_automatic = content->is_automatic;
  });
  return layout;
}

}  // namespace halyard::webgpu
