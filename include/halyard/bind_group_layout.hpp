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
  /// Zero unless it is an array. A pipeline that is created with this layout may declare a shorter
  /// array, or one without a size.
  std::uint32_t array_size = 0;
  /// Makes the array a bindless table of textures or buffers, whose elements may be empty and can
  /// be replaced with BindGroup::update. An empty element reads as zero. Needs
  /// capability::bindless. A layout with a table has no dynamic offsets, and works only with
  /// pipelines that have it.
  bool table = false;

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
/// is EntryPoint::bindings or RenderPipeline::bindings. An array of buffers, or one without a size,
/// becomes a table; replace an `array_size` of kUnsized before using the layout.
HALYARD_API BindGroupLayout layout_of(std::span<const BindingInfo> bindings, std::uint32_t set);

}  // namespace halyard
