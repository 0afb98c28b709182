#pragma once

#include <span>

#include "halyard/bind_group_layout.hpp"
#include "halyard/device_info.hpp"
#include "runtime/handles/failure.hpp"

/// What explicit layouts must be, and which shaders they serve.
namespace halyard::detail {

/// The layouts are well formed, and together within the device's limits.
Result<> check_layouts(std::span<const BindGroupLayout> layouts, const DeviceInfo& device);

/// The same entries with those that have a dynamic offset first, as the runtime keeps them. An
/// entry's index is then its native binding number, and also the index of its offset.
BindGroupLayout dynamic_first(std::span<const LayoutEntry> layout);

/// The index of the entry that serves `bindings[index]`, which the shader uses.
Result<std::uint32_t> find_entry(const BindGroupLayout& layout,
                                 std::span<const BindingInfo> bindings, std::size_t index);

/// Gives an array the size of its entry in the layouts, if that is larger or the array has none.
Result<> size_by_layouts(std::span<const BindGroupLayout> layouts, BindingInfo& binding);

/// A binding that takes all that the entry does.
BindingInfo binding_for(const LayoutEntry& entry);

/// The HALYARD_STAGE_* that see an explicit layout: every stage, so that one bind group serves all
/// pipelines.
std::uint32_t all_stages(const DeviceInfo& device);

}  // namespace halyard::detail
