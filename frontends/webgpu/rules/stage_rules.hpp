#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "halyard/compiler.hpp"
#include "rules/binding_rules.hpp"
#include "rules/render_rules.hpp"

/// The rules that relate shaders to layouts, to fixed-function state and to each other.
namespace halyard::webgpu {

/// A binding that an entry point uses.
struct BindingNeed {
  std::string name;
  std::uint32_t group = 0;
  BindingSlot slot;  ///< As an automatic layout has it.
};

struct StageInterface {
  /// `wgsl` is null for SPIR-V and GLSL, where reflection is all that is known.
  StageInterface(const EntryPoint& reflected, const compiler::WgslEntryPoint* wgsl);

  const EntryPoint& entry;
  std::vector<BindingNeed> needs;
  std::vector<std::pair<std::size_t, std::size_t>> sampled;  ///< A texture's need, and a sampler's.
  std::vector<compiler::WgslVarying> varyings;
  std::uint32_t built_in_varyings = 0;
  std::uint64_t immediate_words = 0;
  bool writes_sample_mask = false;
  bool is_wgsl;
};

/// The slots of each bind group of a pipeline, each sorted by their binding numbers.
using SlotLists = std::vector<std::vector<BindingSlot>>;

SlotLists automatic_layout(std::span<const StageInterface* const> stages, const Caps& caps);

/// Returns the index of each need's slot within its group.
std::vector<std::size_t> check_against_layout(const StageInterface& stage, const SlotLists& groups,
                                              bool is_automatic, const Caps& caps);

void check_compute_stage(const StageInterface& stage, const WGPULimits& limits);

/// `fragment` may be null.
void check_render_stages(const StageInterface& vertex, const StageInterface* fragment,
                         const RenderState& state, const Caps& caps);

}  // namespace halyard::webgpu
