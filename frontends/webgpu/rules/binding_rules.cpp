#include "rules/binding_rules.hpp"

#include <algorithm>
#include <array>

#include "base/chain.hpp"
#include "rules/enums.hpp"
#include "rules/formats.hpp"

namespace halyard::webgpu {
namespace {

/// The header's enums of types start with "not used" and "undefined", which means the first type.
BindingType type_from(std::uint32_t value, BindingType first, BindingType last) {
  const std::uint32_t number = std::to_underlying(first) + (std::max(value, 2U) - 2);
  require(value < 8 && number <= std::to_underlying(last), "its type has the unknown value {:#x}",
          value);
  return static_cast<BindingType>(number);
}

BindingSlot read_entry(const WGPUBindGroupLayoutEntry& entry, const Caps& caps) {
  using enum BindingType;
  check_chain(entry.nextInChain, WGPUSType_ExternalTextureBindingLayout);
  require(entry.bindingArraySize <= 1, "arrays of bindings are not supported");
  const auto& [buffer, sampler, texture, image] =
      std::tie(entry.buffer, entry.sampler, entry.texture, entry.storageTexture);
  const std::array used{buffer.type != 0, sampler.type != 0, texture.sampleType != 0,
                        image.access != 0, entry.nextInChain != nullptr};
  require(std::ranges::count(used, true) == 1,
          "exactly one of buffer, sampler, texture and storageTexture must be used");
  BindingSlot slot{.binding = entry.binding, .visibility = entry.visibility, .type = float_texture};
  if (buffer.type != 0) {
    slot.type = type_from(buffer.type, uniform, read_only_storage);
    slot.dynamic = buffer.hasDynamicOffset != 0;
    slot.min_size = buffer.minBindingSize;
  } else if (sampler.type != 0) {
    slot.type = type_from(sampler.type, filtering_sampler, comparison_sampler);
  } else if (texture.sampleType != 0) {
    slot.type = type_from(texture.sampleType, float_texture, uint_texture);
    slot.dimension = dimension_of(texture.viewDimension, Dimension::d2);
    slot.multisampled = texture.multisampled != 0;
  } else if (image.access != 0) {
    slot.type = type_from(image.access, write_only_texture, read_write_texture);
    slot.dimension = dimension_of(image.viewDimension, Dimension::d2);
    slot.format = format_of(image.format, caps);
  } else {
    slot.is_external = true;
  }
  return slot;
}

void check_slot(const BindingSlot& slot, const Caps& caps) {
  require_limit("its number plus one", std::uint64_t{slot.binding} + 1, "maxBindingsPerBindGroup",
                caps.limits.maxBindingsPerBindGroup);
  require_flags("its visibility", slot.visibility, (WGPUShaderStage_Compute << 1) - 1);
  if ((slot.visibility & WGPUShaderStage_Vertex) != 0 && is_writable(slot.type)) {
    caps.features.require(WGPUNativeFeature_VertexWritableStorage,
                          "writable storage that is visible to the vertex stage");
  }
  if (slot.multisampled) {
    require(slot.dimension == Dimension::d2 && slot.type != BindingType::float_texture,
            "a multisampled texture must be 2D, and its sample type cannot be Float");
  }
  if (kind_of(slot.type) != BindingKind::storage_texture) return;
  require(slot.dimension != Dimension::cube && slot.dimension != Dimension::cube_array,
          "a storage texture cannot be a cube");
  require_ability(slot.format, kStorage, caps);
  require(slot.format != Format::bgra8unorm || slot.type == BindingType::write_only_texture ||
              caps.lenient,
          "a storage texture of bgra8unorm must be write-only");
  if (slot.type == BindingType::read_write_texture) require_ability(slot.format, kReadWrite, caps);
}

bool has_sample_type(const ViewInfo& view, BindingType type, const Caps& caps) {
  using enum BindingType;
  if (view.has_depth()) return type == depth_texture || type == unfilterable_texture;
  if (view.has_stencil()) return type == uint_texture;
  const Numeric numeric = info_of(view.format).numeric;
  if (numeric == Numeric::signed_integer) return type == sint_texture;
  if (numeric == Numeric::unsigned_integer) return type == uint_texture;
  if (type == float_texture) require_ability(view.format, kFilter, caps);
  return type == float_texture || type == unfilterable_texture;
}

}  // namespace

std::string_view describe(BindingType type) {
  constexpr std::array kNames{"a uniform buffer",
                              "a storage buffer",
                              "a read-only storage buffer",
                              "a filtering sampler",
                              "a non-filtering sampler",
                              "a comparison sampler",
                              "a float texture",
                              "an unfilterable-float texture",
                              "a depth texture",
                              "a sint texture",
                              "a uint texture",
                              "a write-only storage texture",
                              "a read-only storage texture",
                              "a read-write storage texture"};
  return kNames[std::to_underlying(type)];
}

LayoutEntry BindingSlot::native() const {
  using enum BindingType;
  Numeric numeric = info_of(format).numeric;
  if (type == sint_texture) numeric = Numeric::signed_integer;
  if (type == uint_texture) numeric = Numeric::unsigned_integer;
  return {.binding = binding,
          .kind = kind_of(type),
          .dynamic_offset = dynamic,
          .dimension = dimension,
          .numeric = numeric,
          .multisampled = multisampled,
          .compares = type == comparison_sampler || type == depth_texture,
          .format = format};
}

std::vector<BindingSlot> read_layout(const WGPUBindGroupLayoutDescriptor& descriptor,
                                     const Caps& caps) {
  check_chain(descriptor.nextInChain);
  std::vector<BindingSlot> slots;
  for (const auto& entry : items_of(descriptor.entries, descriptor.entryCount, "entries")) {
    slots.push_back(within("binding", entry.binding, [&] { return read_entry(entry, caps); }));
  }
  std::ranges::sort(slots, {}, &BindingSlot::binding);
  const auto twice = std::ranges::adjacent_find(slots, {}, &BindingSlot::binding);
  if (twice != slots.end()) fail("binding {} is listed twice", twice->binding);
  return slots;
}

void check_slots(std::span<const BindingSlot> slots, const Caps& caps) {
  for (const BindingSlot& slot : slots) {
    within("binding", slot.binding, [&] { check_slot(slot, caps); });
  }
  check_binding_counts(slots, caps.limits);
}

void check_binding_counts(std::span<const BindingSlot> slots, const WGPULimits& limits) {
  using enum BindingKind;
  const auto count = [&](BindingKind kind, const auto& counts) {
    return std::ranges::count_if(
        slots, [&](const BindingSlot& it) { return kind_of(it.type) == kind && counts(it); });
  };
  const auto dynamic = [](const BindingSlot& it) { return it.dynamic; };
  require_limit("the number of dynamic uniform buffers", count(uniform_buffer, dynamic),
                "maxDynamicUniformBuffersPerPipelineLayout",
                limits.maxDynamicUniformBuffersPerPipelineLayout);
  require_limit("the number of dynamic storage buffers", count(storage_buffer, dynamic),
                "maxDynamicStorageBuffersPerPipelineLayout",
                limits.maxDynamicStorageBuffersPerPipelineLayout);
  for (const auto stage :
       {WGPUShaderStage_Vertex, WGPUShaderStage_Fragment, WGPUShaderStage_Compute}) {
    const auto visible = [&](const BindingSlot& it) { return (it.visibility & stage) != 0; };
    // An external texture counts as four planes, a sampler and a uniform buffer.
    const auto external = count(
        sampled_texture, [&](const BindingSlot& it) { return it.is_external && visible(it); });
    require_limit("a stage's number of uniform buffers", count(uniform_buffer, visible) + external,
                  "maxUniformBuffersPerShaderStage", limits.maxUniformBuffersPerShaderStage);
    require_limit("a stage's number of storage buffers", count(storage_buffer, visible),
                  "maxStorageBuffersPerShaderStage", limits.maxStorageBuffersPerShaderStage);
    require_limit("a stage's number of samplers", count(sampler, visible) + external,
                  "maxSamplersPerShaderStage", limits.maxSamplersPerShaderStage);
    require_limit("a stage's number of sampled textures",
                  count(sampled_texture, visible) + (3 * external),
                  "maxSampledTexturesPerShaderStage", limits.maxSampledTexturesPerShaderStage);
    require_limit("a stage's number of storage textures", count(storage_texture, visible),
                  "maxStorageTexturesPerShaderStage", limits.maxStorageTexturesPerShaderStage);
  }
}

void check_bound_range(const BindingSlot& slot, std::uint64_t offset, std::uint64_t size,
                       const WGPULimits& limits) {
  require(size != 0, "the bound range is empty; for all of a buffer, the size is WGPU_WHOLE_SIZE");
  require(size >= slot.min_size, "the bound range has {} bytes, and minBindingSize is {}", size,
          slot.min_size);
  require_multiple("the offset", offset, offset_alignment(slot, limits));
  if (slot.type == BindingType::uniform) {
    return require_limit("the bound size", size, "maxUniformBufferBindingSize",
                         limits.maxUniformBufferBindingSize);
  }
  require_limit("the bound size", size, "maxStorageBufferBindingSize",
                limits.maxStorageBufferBindingSize);
  require_multiple("the bound size", size, 4);
}

void check_bound_sampler(const BindingSlot& slot, const SamplerDesc& sampler) {
  require(sampler.compare.has_value() == (slot.type == BindingType::comparison_sampler),
          "the layout has {}, and it {} a compare function", describe(slot.type),
          sampler.compare ? "has" : "lacks");
  require(
      slot.type != BindingType::non_filtering_sampler ||
          std::max({sampler.mag_filter, sampler.min_filter, sampler.mip_filter}) == Filter::nearest,
      "the layout has a non-filtering sampler, and it has a linear filter");
}

void check_bound_view(const BindingSlot& slot, const ViewInfo& view, std::uint32_t samples,
                      const Caps& caps) {
  require(view.dimension == slot.dimension, "it is {}, and the layout's view dimension is {}",
          to_string(view.dimension), to_string(slot.dimension));
  require(!view.has_depth() || !view.has_stencil(), "a bound view must have only one aspect");
  require((samples > 1) == slot.multisampled, "it has {} samples, and the layout is {}multisampled",
          samples, slot.multisampled ? "" : "not ");
  if (kind_of(slot.type) == BindingKind::sampled_texture) {
    require((view.usage & WGPUTextureUsage_TextureBinding) != 0,
            "it lacks the usage TextureBinding");
    if (slot.is_external) {
      using enum Format;
      require(view.part.mips == 1 && (view.format == rgba8unorm || view.format == bgra8unorm ||
                                      view.format == rgba16float),
              "an external texture must be one mip level of rgba8unorm, bgra8unorm or rgba16float");
    }
    return require(has_sample_type(view, slot.type, caps), "{} cannot be bound as {}",
                   name_of(view.format), describe(slot.type));
  }
  require((view.usage & WGPUTextureUsage_StorageBinding) != 0, "it lacks the usage StorageBinding");
  require(!view.is_swizzled(), "a storage texture cannot be swizzled");
  require(view.format == slot.format, "its format is {}, and the layout's is {}",
          name_of(view.format), name_of(slot.format));
  require(view.part.mips == 1, "a storage texture must have one mip level, and it has {}",
          view.part.mips);
}

}  // namespace halyard::webgpu
