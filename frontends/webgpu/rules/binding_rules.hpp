#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "halyard/bind_group_layout.hpp"
#include "halyard/sampler.hpp"
#include "rules/texture_rules.hpp"

/// The rules for bind group layouts, and for what is bound to them.
namespace halyard::webgpu {

/// Within each kind of resource, the order is that of the header's enum.
enum class BindingType : std::uint8_t {
  uniform,
  storage,
  read_only_storage,
  filtering_sampler,
  non_filtering_sampler,
  comparison_sampler,
  float_texture,
  unfilterable_texture,
  depth_texture,
  sint_texture,
  uint_texture,
  write_only_texture,
  read_only_texture,
  read_write_texture,
};

/// As in "a uniform buffer".
std::string_view describe(BindingType type);

constexpr BindingKind kind_of(BindingType type) {
  using enum BindingType;
  if (type == uniform) return BindingKind::uniform_buffer;
  if (type <= read_only_storage) return BindingKind::storage_buffer;
  if (type <= comparison_sampler) return BindingKind::sampler;
  return type <= uint_texture ? BindingKind::sampled_texture : BindingKind::storage_texture;
}

constexpr bool is_writable(BindingType type) {
  using enum BindingType;
  return type == storage || type == write_only_texture || type == read_write_texture;
}

/// An entry of a bind group layout, or what a shader needs of one.
struct BindingSlot {
  std::uint32_t binding = 0;
  WGPUShaderStage visibility = 0;
  BindingType type{};
  bool dynamic = false;
  std::uint64_t min_size = 0;
  Dimension dimension = Dimension::d2;
  bool multisampled = false;
  Format format = Format::none;
  /// With no way to create an external texture, such a binding always takes a plain view.
  bool is_external = false;

  LayoutEntry native() const;
  bool operator==(const BindingSlot&) const = default;
};

/// The slots, sorted by their binding numbers.
std::vector<BindingSlot> read_layout(const WGPUBindGroupLayoutDescriptor& descriptor,
                                     const Caps& caps);

/// Checks the slots of one layout.
void check_slots(std::span<const BindingSlot> slots, const Caps& caps);

/// Checks the slots of one layout, or of all the layouts of a pipeline, against the limits.
void check_binding_counts(std::span<const BindingSlot> slots, const WGPULimits& limits);

/// For a range that is known to be within its buffer.
void check_bound_range(const BindingSlot& slot, std::uint64_t offset, std::uint64_t size,
                       const WGPULimits& limits);
void check_bound_sampler(const BindingSlot& slot, const SamplerDesc& sampler);
void check_bound_view(const BindingSlot& slot, const ViewInfo& view, std::uint32_t samples,
                      const Caps& caps);

inline std::uint32_t offset_alignment(const BindingSlot& slot, const WGPULimits& limits) {
  return slot.type == BindingType::uniform ? limits.minUniformBufferOffsetAlignment
                                           : limits.minStorageBufferOffsetAlignment;
}

}  // namespace halyard::webgpu
