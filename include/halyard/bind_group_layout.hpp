#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "halyard/entry_point.hpp"
#include "halyard/export.h"

/// Explicit layouts for bind groups and pipelines.
namespace halyard {

/// The most entries of one layout that may have a dynamic offset.
inline constexpr std::uint32_t kMaxDynamicOffsets = 16;

/// One binding of a BindGroupLayout. It matches the shader binding with the same number and kind.
struct LayoutEntry {
  std::uint32_t binding = 0;
  BindingKind kind = BindingKind::storage_buffer;
  /// For a buffer: each command gives an offset, which is added to that of the bound range.
  bool dynamic_offset = false;
  std::uint32_t array_size = 0;  ///< Zero unless it is an array.

  // For textures and samplers, as in BindingInfo.
  Dimension dimension = Dimension::d2;
  Numeric numeric = Numeric::floating;
  bool multisampled = false;
  bool compares = false;
  Format format = Format::none;

  bool operator==(const LayoutEntry&) const = default;
};

/// The bindings of one descriptor set. It is a plain value, and equal layouts are interchangeable.
/// A shader may use any subset of the entries.
using BindGroupLayout = std::vector<LayoutEntry>;

/// The layout of the bindings that a shader uses in one set, without dynamic offsets. `bindings`
/// is EntryPoint::bindings or RenderPipeline::bindings.
HALYARD_API BindGroupLayout layout_of(std::span<const BindingInfo> bindings, std::uint32_t set);

}  // namespace halyard
