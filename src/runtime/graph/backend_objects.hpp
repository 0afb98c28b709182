#pragma once

#include <vector>

#include "halyard/backend_array.hpp"
#include "plan/plan.hpp"
#include "runtime/resources/native_texture.hpp"

namespace halyard::detail {

/// The backend's objects behind the numbers in a plan. It owns none of them.
struct BackendObjects {
  std::vector<HalyardResource> resources;
  std::vector<HalyardKernel*> kernels;
  std::vector<HalyardLayout*> layouts;
  std::vector<HalyardGroup*> groups;
  std::vector<NativeTexture*> textures;  ///< As plan::Graphics numbers them.
  std::vector<HalyardImage> images;

  void set_texture(std::uint32_t resource, std::uint32_t index, NativeTexture& texture) {
    resources[resource] = {.texture = texture.handle};
    textures[index] = &texture;
  }
};

/// A plan and its tables as a backend takes them. It borrows both.
class LentPlan {
 public:
  LentPlan(const plan::Plan& plan, const BackendObjects& tables, bool replayed,
           const HalyardThreads* threads = nullptr)
      : graphics_{.struct_size = sizeof(HalyardGraphicsPlan),
                  .images = abi::array_of(tables.images),
                  .passes = abi::array_of(plan.graphics.passes),
                  .attachments = abi::array_of(plan.graphics.attachments),
                  .draws = abi::array_of(plan.graphics.draws),
                  .states = abi::array_of(plan.graphics.states),
                  .settings = abi::array_of(plan.graphics.settings),
                  .copies = abi::array_of(plan.graphics.copies),
                  .transitions = abi::array_of(plan.transitions),
                  .last_transitions = plan.last_transitions},
        plan_{.struct_size = sizeof(HalyardPlan),
              .replayed = replayed,
              .commands = abi::array_of(plan.commands),
              .levels = abi::array_of(plan.levels),
              .ranges = abi::array_of(plan.ranges),
              .push = abi::array_of(plan.push),
              .dependencies = abi::array_of(plan.dependencies),
              .binds = abi::array_of(plan.bindings.binds),
              .bound_sets = abi::array_of(plan.bindings.bound_sets),
              .offsets = abi::array_of(plan.bindings.offsets),
              .sets = abi::array_of(plan.bindings.sets),
              .descriptors = abi::array_of(plan.bindings.descriptors),
              .resources = abi::array_of(tables.resources),
              .kernels = abi::array_of(tables.kernels),
              .layouts = abi::array_of(tables.layouts),
              .groups = abi::array_of(tables.groups),
              .graphics = tables.textures.empty() && tables.images.empty() ? nullptr : &graphics_,
              .text = abi::array_of(plan.labels.text),
              .scopes = abi::array_of(plan.labels.scopes),
              .timed = plan.timed,
              .parts = abi::array_of(plan.parts),
              .threads = threads} {}
  LentPlan(const LentPlan&) = delete;
  LentPlan& operator=(const LentPlan&) = delete;

  const HalyardPlan& get() const { return plan_; }

 private:
  HalyardGraphicsPlan graphics_;
  HalyardPlan plan_;
};

}  // namespace halyard::detail
