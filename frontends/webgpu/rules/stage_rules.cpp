#include "rules/stage_rules.hpp"

#include <algorithm>

#include "base/errors.hpp"
#include "rules/formats.hpp"

namespace halyard::webgpu {
namespace {

WGPUShaderStage flag_of(Stage stage) {
  if (stage == Stage::compute) return WGPUShaderStage_Compute;
  return stage == Stage::vertex ? WGPUShaderStage_Vertex : WGPUShaderStage_Fragment;
}

BindingType type_of(const BindingInfo& it, Access access, bool is_depth) {
  using enum BindingType;
  switch (it.kind) {
    case BindingKind::uniform_buffer: return uniform;
    case BindingKind::storage_buffer: return writes(access) ? storage : read_only_storage;
    case BindingKind::sampler: return is_depth ? comparison_sampler : filtering_sampler;
    case BindingKind::sampled_texture:
      if (is_depth) return depth_texture;
      if (it.numeric == Numeric::floating) return unfilterable_texture;
      return it.numeric == Numeric::signed_integer ? sint_texture : uint_texture;
    case BindingKind::storage_texture:
      if (access == Access::read_write) return read_write_texture;
      return writes(access) ? write_only_texture : read_only_texture;
    default:
      fail(
          "binding {} of group {} is a texture combined with a sampler, which WebGPU does not have",
          it.binding, it.set);
  }
}

BindingNeed need_of(const BindingInfo& it, Stage stage, Access access, bool is_depth) {
  require(it.array_size == 0,
          "binding {} of group {} is an array of bindings, which is not supported", it.binding,
          it.set);
  BindingSlot slot{it.binding, flag_of(stage), type_of(it, access, is_depth)};
  if (is_buffer(it.kind)) {
    slot.min_size = it.min_size;
  } else if (it.kind != BindingKind::sampler) {
    slot.dimension = it.dimension;
    slot.multisampled = it.multisampled;
    slot.format = it.format;
  }
  return {it.names.empty() ? "" : it.names.front(), it.set, slot};
}

/// A module may declare a binding again for each of its entry points.
const BindingInfo* find_binding(const EntryPoint& entry, const compiler::WgslResource& resource) {
  const BindingInfo* found = nullptr;
  for (const BindingInfo& it : entry.bindings) {
    if (it.set != resource.set || it.binding != resource.binding) continue;
    if (it.access != Access::none) return &it;
    if (found == nullptr || std::ranges::count(it.names, resource.name) != 0) found = &it;
  }
  return found;
}

bool serves(BindingType given, BindingType needed, bool is_exact) {
  using enum BindingType;
  if (given == needed) return true;
  switch (needed) {
    case filtering_sampler: return given == non_filtering_sampler;
    case float_texture:
    case unfilterable_texture:
      return given == float_texture || given == unfilterable_texture ||
             (given == depth_texture && !is_exact);
    case read_only_storage: return given == storage && !is_exact;
    case read_only_texture: return given == read_write_texture && !is_exact;
    case write_only_texture: return given == read_write_texture;
    default: return false;
  }
}

void check_slot_serves(const BindingSlot& given, const BindingSlot& needed, bool is_exact) {
  require((given.visibility & needed.visibility) != 0,
          "the layout does not make it visible to this stage");
  require(serves(given.type, needed.type, is_exact), "it is {}, and the layout has {}",
          describe(needed.type), describe(given.type));
  require(given.is_external == needed.is_external,
          "it and the layout disagree about being an external texture");
  require(given.min_size == 0 || given.min_size >= needed.min_size,
          "it takes {} bytes, and the layout's minBindingSize is {}", needed.min_size,
          given.min_size);
  require(given.dimension == needed.dimension, "it is {}, and the layout's view dimension is {}",
          to_string(needed.dimension), to_string(given.dimension));
  require(given.multisampled == needed.multisampled,
          "it and the layout disagree about being multisampled");
  require(needed.format == Format::none || given.format == needed.format,
          "its format is {}, and the layout's is {}", name_of(needed.format),
          name_of(given.format));
}

void merge_need(std::vector<BindingSlot>& slots, const BindingSlot& needed) {
  const auto at = std::ranges::lower_bound(slots, needed.binding, {}, &BindingSlot::binding);
  if (at == slots.end() || at->binding != needed.binding) {
    slots.insert(at, needed);
    return;
  }
  at->visibility |= needed.visibility;
  at->min_size = std::max(at->min_size, needed.min_size);
  if (needed.type == BindingType::float_texture && at->type == BindingType::unfilterable_texture) {
    at->type = needed.type;
  }
  if (needed.type == BindingType::read_write_texture &&
      at->type == BindingType::write_only_texture) {
    at->type = needed.type;
  }
  if (needed.type == BindingType::storage && at->type == BindingType::read_only_storage) {
    at->type = needed.type;
  }
}

Numeric numeric_of(ScalarType type) {
  using enum ScalarType;
  if (type == float16 || type == float32 || type == float64) return Numeric::floating;
  const bool is_signed = type == int8 || type == int16 || type == int32 || type == int64;
  return is_signed ? Numeric::signed_integer : Numeric::unsigned_integer;
}

const Varying* find_varying(const std::vector<Varying>& all, std::uint32_t location) {
  const auto found = std::ranges::find(all, location, &Varying::location);
  return found != all.end() ? &*found : nullptr;
}

void check_vertex_inputs(const EntryPoint& vertex, const RenderState& state) {
  for (const Varying& input : vertex.inputs) {
    VertexFormat format = VertexFormat::none;
    for (const VertexBufferLayout& buffer : state.native.vertex_buffers) {
      const auto found =
          std::ranges::find(buffer.attributes, input.location, &VertexAttribute::location);
      if (found != buffer.attributes.end()) format = found->format;
    }
    require(format != VertexFormat::none,
            "no vertex attribute has the location {} of the input '{}'", input.location,
            input.name);
    require(info_of(format).numeric == numeric_of(input.type),
            "the vertex input '{}' has another base type than its attribute's format, {}",
            input.name, info_of(format).name);
  }
}

void check_varyings(const StageInterface& vertex, const StageInterface& fragment, bool lenient) {
  for (const Varying& input : fragment.entry.inputs) {
    const Varying* output = find_varying(vertex.entry.outputs, input.location);
    if (output == nullptr) {
      fail("the vertex shader has no output for the fragment input '{}' at location {}", input.name,
           input.location);
    }
    require(output->type == input.type && (output->components == input.components ||
                                           (lenient && output->components > input.components)),
            "the vertex output and the fragment input at location {} have different types",
            input.location);
  }
  for (const compiler::WgslVarying& input : fragment.varyings) {
    const auto output =
        std::ranges::find(vertex.varyings, input.location, &compiler::WgslVarying::location);
    require(output == vertex.varyings.end() || *output == input,
            "the vertex output and the fragment input at location {} are interpolated differently",
            input.location);
  }
}

void check_target(const ColorTarget& target, const Varying* output, bool has_second_source) {
  if (target.format == Format::none) return;
  const FormatInfo& format = info_of(target.format);
  if (output == nullptr) {
    return require(target.write_mask == WriteMask::none,
                   "the fragment shader has no output for it, so its writeMask must be 0");
  }
  require(numeric_of(output->type) == format.numeric,
          "the fragment output has another base type than {}", format.name);
  require(output->components >= format.channels,
          "the fragment output has {} components, and {} has {}", output->components, format.name,
          format.channels);
  const auto& [color, alpha] = std::tie(target.color, target.alpha);
  for (const BlendFactor factor : {color.src, color.dst}) {
    using enum BlendFactor;
    const bool reads_alpha = factor == src_alpha || factor == one_minus_src_alpha ||
                             factor == src_alpha_saturated || factor >= src1_alpha;
    require(!reads_alpha || output->components == 4,
            "blending reads the source's alpha, which the fragment output lacks");
  }
  require(has_second_source ||
              std::max({color.src, color.dst, alpha.src, alpha.dst}) < BlendFactor::src1,
          "blending reads a second source, and the fragment shader has no @blend_src(1)");
}

}  // namespace

StageInterface::StageInterface(const EntryPoint& reflected, const compiler::WgslEntryPoint* wgsl)
    : entry(reflected), is_wgsl(wgsl != nullptr) {
  std::vector<const BindingInfo*> used;
  if (wgsl != nullptr) {
    varyings = wgsl->varyings;
    built_in_varyings = wgsl->built_in_varyings;
    immediate_words = wgsl->immediate_words;
    writes_sample_mask = wgsl->writes_sample_mask;
    for (const compiler::WgslResource& resource : wgsl->resources) {
      const BindingInfo* found = find_binding(entry, resource);
      if (found == nullptr) continue;
      used.push_back(found);
      BindingNeed& need =
          needs.emplace_back(need_of(*found, entry.stage, resource.access, resource.is_depth));
      need.name = resource.name;
      need.slot.is_external = resource.is_external;
      if (resource.is_external) need.slot.type = BindingType::float_texture;
      // SPIR-V cannot name this one format.
      if (found->kind == BindingKind::storage_texture && found->format == Format::none) {
        need.slot.format = Format::bgra8unorm;
      }
    }
  } else {
    for (const BindingInfo& it : entry.bindings) {
      if (it.access == Access::none) continue;
      used.push_back(&it);
      needs.push_back(need_of(it, entry.stage, it.access, it.compares));
    }
  }
  const auto need_for = [&](std::uint32_t index) -> std::size_t {
    return std::ranges::find(used, &entry.bindings[index]) - used.begin();
  };
  for (const SamplerPair& pair : entry.sampler_pairs) {
    const std::size_t texture = need_for(pair.texture);
    const std::size_t sampler = need_for(pair.sampler);
    if (std::max(texture, sampler) == needs.size()) continue;
    sampled.emplace_back(texture, sampler);
    BindingType& type = needs[texture].slot.type;
    if (type == BindingType::unfilterable_texture) type = BindingType::float_texture;
  }
}

SlotLists automatic_layout(std::span<const StageInterface* const> stages, const Caps& caps) {
  SlotLists groups;
  for (const StageInterface* stage : stages) {
    for (const BindingNeed& need : stage->needs) {
      require_limit("the number of bind groups", std::uint64_t{need.group} + 1, "maxBindGroups",
                    caps.limits.maxBindGroups);
      groups.resize(std::max<std::size_t>(groups.size(), need.group + 1));
      merge_need(groups[need.group], need.slot);
    }
  }
  return groups;
}

std::vector<std::size_t> check_against_layout(const StageInterface& stage, const SlotLists& groups,
                                              bool is_automatic, const Caps& caps) {
  std::vector<std::size_t> indices;
  for (const BindingNeed& need : stage.needs) {
    const std::string which = fmt::format("'{}' of '{}', at group {} and binding {}", need.name,
                                          stage.entry.name, need.group, need.slot.binding);
    within(which, [&] {
      require(need.group < groups.size(), "the pipeline layout has only {} groups", groups.size());
      const std::vector<BindingSlot>& slots = groups[need.group];
      const auto slot = std::ranges::find(slots, need.slot.binding, &BindingSlot::binding);
      require(slot != slots.end(), "the layout has no such binding");
      check_slot_serves(*slot, need.slot, stage.is_wgsl && !caps.lenient);
      indices.push_back(slot - slots.begin());
    });
  }
  const auto given_for = [&](std::size_t need) {
    return groups[stage.needs[need].group][indices[need]].type;
  };
  for (const auto& [texture, sampler] : stage.sampled) {
    const BindingType type = given_for(texture);
    // Integers can only be gathered, which does not filter.
    if (caps.lenient && (type == BindingType::sint_texture || type == BindingType::uint_texture))
      continue;
    // An automatic layout cannot know that a sampler does not filter.
    if (type == BindingType::depth_texture && (is_automatic || caps.lenient)) continue;
    require(
        given_for(sampler) != BindingType::filtering_sampler || type == BindingType::float_texture,
        "'{}' is {}, and is sampled with '{}', which is a filtering sampler",
        stage.needs[texture].name, describe(type), stage.needs[sampler].name);
  }
  return indices;
}

void check_compute_stage(const StageInterface& stage, const WGPULimits& limits) {
  // Sizes that depend on specialization constants are checked by the runtime, against the device.
  const auto known = [](const Size& size) -> std::uint64_t {
    return size.steps.empty() ? size.fixed : 1;
  };
  const auto& [x, y, z] = stage.entry.group_size;
  require_limit("the workgroup's width", known(x), "maxComputeWorkgroupSizeX",
                limits.maxComputeWorkgroupSizeX);
  require_limit("the workgroup's height", known(y), "maxComputeWorkgroupSizeY",
                limits.maxComputeWorkgroupSizeY);
  require_limit("the workgroup's depth", known(z), "maxComputeWorkgroupSizeZ",
                limits.maxComputeWorkgroupSizeZ);
  require_limit("the number of invocations in a workgroup", known(x) * known(y) * known(z),
                "maxComputeInvocationsPerWorkgroup", limits.maxComputeInvocationsPerWorkgroup);
  std::uint64_t bytes = 0;
  for (const MemoryTerm& term : stage.entry.workgroup_memory) {
    if (term.lengths.empty()) bytes += term.bytes;
  }
  require_limit("the size of its workgroup memory", bytes, "maxComputeWorkgroupStorageSize",
                limits.maxComputeWorkgroupStorageSize);
}

void check_render_stages(const StageInterface& vertex, const StageInterface* fragment,
                         const RenderState& state, const Caps& caps) {
  check_vertex_inputs(vertex.entry, state);
  const std::uint32_t most = caps.limits.maxInterStageShaderVariables;
  const bool has_point_size = state.native.primitive.topology == Topology::point_list;
  require_limit("the number of vertex outputs, with clip distances and a point's size",
                vertex.entry.outputs.size() + vertex.built_in_varyings + (has_point_size ? 1 : 0),
                "maxInterStageShaderVariables", most);
  for (const Varying& output : vertex.entry.outputs) {
    require_limit("the number of locations up to a vertex output's, with clip distances",
                  std::uint64_t{output.location} + 1 + vertex.built_in_varyings,
                  "maxInterStageShaderVariables", most);
  }
  if (fragment == nullptr) return;
  require_limit("the number of fragment inputs, with built-in ones",
                fragment->entry.inputs.size() + fragment->built_in_varyings,
                "maxInterStageShaderVariables", most);
  check_varyings(vertex, *fragment, caps.lenient);
  const std::vector<Varying>& outputs = fragment->entry.outputs;
  const bool has_second_source = std::ranges::any_of(outputs, &Varying::second_source);
  const std::vector<ColorTarget>& targets = state.native.targets;
  for (std::uint32_t index = 0; index < targets.size(); ++index) {
    within("target", index,
           [&] { check_target(targets[index], find_varying(outputs, index), has_second_source); });
  }
  require(!fragment->entry.writes_depth || info_of(state.targets.depth_stencil).depth,
          "the fragment shader writes frag_depth, and the pipeline has no depth format");
  require(!fragment->writes_sample_mask || !state.native.multisample.alpha_to_coverage,
          "a fragment shader that writes sample_mask rules out alphaToCoverageEnabled");
}

}  // namespace halyard::webgpu
