#include "plan/costs.hpp"

#include <algorithm>
#include <bit>

namespace halyard::plan {
namespace {

/// A texture that shaders can use rests as they need it.
bool changes_layout(const HalyardTransition& transition) {
  const auto layout_of = [](std::uint32_t state) {
    return state == HALYARD_TEXTURE_SHADER ? std::uint32_t{HALYARD_TEXTURE_RESTING} : state;
  };
  return layout_of(transition.from) != layout_of(transition.to);
}

void count_graphics(const Work& work, const Plan& plan, Counters& costs) {
  costs.draws = plan.graphics.draws.size();
  costs.passes = plan.graphics.passes.size();
  costs.copies += plan.graphics.copies.size();
  costs.transitions = std::ranges::count_if(plan.transitions, changes_layout);
  for (const HalyardDraw& draw : plan.graphics.draws) {
    costs.state_updates += std::popcount(draw.state_changes);
  }
  for (std::uint32_t index = 0; index < plan.texture_homes.size(); ++index) {
    const Texture& texture = plan.graphics.textures[index];
    if (plan.texture_homes[index] == index && work.resources[texture.resource].transient) {
      costs.transient_bytes += texel_bytes_of(texture.shape);
    }
  }
}

}  // namespace

std::vector<std::uint32_t> layouts_in_use(std::span<const Kernel> kernels) {
  std::vector<std::uint32_t> layouts;
  for (const Kernel& kernel : kernels) {
    const auto at = std::ranges::lower_bound(layouts, kernel.layout);
    if (at == layouts.end() || *at != kernel.layout) layouts.insert(at, kernel.layout);
  }
  return layouts;
}

Counters count_costs(const Work& work, const Plan& plan) {
  constexpr std::uint32_t kSettings = HALYARD_CHANGES_VIEWPORT | HALYARD_CHANGES_SCISSOR |
                                      HALYARD_CHANGES_STENCIL_REFERENCE |
                                      HALYARD_CHANGES_BLEND_CONSTANT;
  Counters costs{.barriers = plan.levels.empty() ? 0 : plan.levels.size() - 1,
                 .set_binds = plan.bindings.binds.size(),
                 .pipeline_layouts = layouts_in_use(kernels_of(work, plan)).size(),
                 .native_pipelines = work.kernels.size(),
                 .descriptor_writes = plan.bindings.descriptors.size()};
  for (const HalyardCommand& command : plan.commands) {
    switch (command.kind) {
      case HALYARD_COMMAND_DISPATCH:
      case HALYARD_COMMAND_DISPATCH_INDIRECT: ++costs.dispatches; break;
      case HALYARD_COMMAND_COPY: ++costs.copies; break;
      case HALYARD_COMMAND_FILL: ++costs.fills; break;
      default: break;
    }
    if ((command.changes & HALYARD_CHANGES_KERNEL) != 0) ++costs.pipeline_binds;
    if ((command.changes & HALYARD_CHANGES_PUSH) != 0) ++costs.push_updates;
    costs.state_updates += std::popcount(command.changes & kSettings);
  }
  count_graphics(work, plan, costs);
  costs.descriptor_sets = std::ranges::count_if(plan.bindings.sets, [&](const HalyardSet& set) {
    return set.group == kNone && !is_pushed(plan, set);
  });
  for (const std::uint64_t size : plan.heap_sizes) costs.transient_bytes += size;
  return costs;
}

}  // namespace halyard::plan
