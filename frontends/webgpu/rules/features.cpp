#include "rules/features.hpp"

#include <algorithm>
#include <array>

#include "base/chain.hpp"
#include "base/errors.hpp"
#include "halyard/capability.hpp"
#include "rules/formats.hpp"

namespace halyard::webgpu {
namespace {

namespace can = capability;

struct FeatureRow {
  std::uint32_t value;
  std::string_view name;
  /// What the device needs, besides the formats that formats.cpp lists for it.
  std::array<std::string_view, 7> needs{};
  std::uint32_t implies = 0;
};

constexpr std::array<std::string_view, 7> kSubgroupNeeds{
    can::subgroup_basic,    can::subgroup_vote,    can::subgroup_arithmetic,
    can::subgroup_ballot,   can::subgroup_shuffle, can::subgroup_shuffle_relative,
    can::fragment_subgroups};

// A feature comes before the one that it implies.
// clang-format off
constexpr auto kFeatureRows = std::to_array<FeatureRow>({
    {WGPUFeatureName_CoreFeaturesAndLimits, "core-features-and-limits"},
    {WGPUFeatureName_DepthClipControl, "depth-clip-control", {can::depth_clamp}},
    {WGPUFeatureName_Depth32FloatStencil8, "depth32float-stencil8"},
    {WGPUFeatureName_TextureComponentSwizzle, "texture-component-swizzle", {can::view_swizzle}},
    {WGPUFeatureName_TextureCompressionBCSliced3D, "texture-compression-bc-sliced-3d", {can::bc_3d}},
    {WGPUFeatureName_TextureCompressionBC, "texture-compression-bc"},
    {WGPUFeatureName_TextureCompressionETC2, "texture-compression-etc2"},
    {WGPUFeatureName_TextureCompressionASTC, "texture-compression-astc"},
    {WGPUFeatureName_TimestampQuery, "timestamp-query", {can::timestamp_queries}},
    {WGPUFeatureName_IndirectFirstInstance, "indirect-first-instance", {can::indirect_first_instance}},
    {WGPUFeatureName_ShaderF16, "shader-f16", {can::float16, can::storage16, can::uniform16}},
    {WGPUFeatureName_TextureFormatsTier2, "texture-formats-tier2", {can::storage_extended_formats},
     WGPUFeatureName_TextureFormatsTier1},
    {WGPUFeatureName_TextureFormatsTier1, "texture-formats-tier1", {can::storage_extended_formats},
     WGPUFeatureName_RG11B10UfloatRenderable},
    {WGPUFeatureName_RG11B10UfloatRenderable, "rg11b10ufloat-renderable"},
    {WGPUFeatureName_BGRA8UnormStorage, "bgra8unorm-storage", {can::storage_write_without_format}},
    {WGPUFeatureName_Float32Filterable, "float32-filterable"},
    {WGPUFeatureName_Float32Blendable, "float32-blendable"},
    {WGPUFeatureName_ClipDistances, "clip-distances", {can::clip_distance}},
    {WGPUFeatureName_DualSourceBlending, "dual-source-blending", {can::dual_source_blending}},
    {WGPUNativeFeature_SubgroupBarrier, "subgroup-barrier", kSubgroupNeeds},
    {WGPUNativeFeature_Subgroup, "subgroup", kSubgroupNeeds, WGPUFeatureName_Subgroups},
    {WGPUFeatureName_Subgroups, "subgroups", kSubgroupNeeds},
    {WGPUFeatureName_PrimitiveIndex, "primitive-index", {can::primitive_id}},
    {WGPUNativeFeature_Immediates, "immediates"},
    {WGPUNativeFeature_TextureAdapterSpecificFormatFeatures, "texture-adapter-specific-format-features"},
    {WGPUNativeFeature_MultiDrawIndirectCount, "multi-draw-indirect-count", {can::indirect_draw_count}},
    {WGPUNativeFeature_VertexWritableStorage, "vertex-writable-storage", {can::vertex_stores}},
    {WGPUNativeFeature_TextureFormat16bitNorm, "texture-format-16bit-norm"},
    {WGPUNativeFeature_MappablePrimaryBuffers, "mappable-primary-buffers"},
    {WGPUNativeFeature_AddressModeClampToZero, "address-mode-clamp-to-zero", {can::border_color}},
    {WGPUNativeFeature_AddressModeClampToBorder, "address-mode-clamp-to-border", {can::border_color}},
    {WGPUNativeFeature_PolygonModeLine, "polygon-mode-line", {can::wireframe}},
    {WGPUNativeFeature_ClearTexture, "clear-texture"},
    {WGPUNativeFeature_ShaderF64, "shader-f64", {can::float64}},
    {WGPUNativeFeature_ShaderInt64, "shader-int64", {can::int64}},
    {WGPUNativeFeature_ShaderFloat32Atomic, "shader-float32-atomic", {can::float32_atomic_add}},
    {WGPUNativeFeature_TextureAtomic, "texture-atomic"},
    {WGPUNativeFeature_TimestampQueryInsidePasses, "timestamp-query-inside-passes", {can::timestamp_queries}},
    {WGPUNativeFeature_TimestampQueryInsideEncoders, "timestamp-query-inside-encoders",
     {can::timestamp_queries}},
});

constexpr auto kShaderFeatures = std::to_array<std::pair<std::uint32_t, std::string_view>>({
    {WGPUFeatureName_ShaderF16, can::float16},
    {WGPUFeatureName_ClipDistances, can::clip_distance},
    {WGPUFeatureName_DualSourceBlending, can::dual_source_blending},
    {WGPUFeatureName_Subgroups, can::subgroup_basic},
    {WGPUFeatureName_PrimitiveIndex, can::primitive_id},
    {WGPUNativeFeature_ShaderF64, can::float64},
    {WGPUNativeFeature_ShaderInt64, can::int64},
});
// clang-format on

std::string feature_name(std::uint32_t feature) {
  const auto* row = std::ranges::find(kFeatureRows, feature, &FeatureRow::value);
  return row != kFeatureRows.end() ? fmt::format("'{}'", row->name)
                                   : fmt::format("{:#010x}", feature);
}

}  // namespace

std::string feature_that_allows(std::string_view capability) {
  return feature_name(std::ranges::find(kShaderFeatures, capability, [](const auto& it) {
                        return it.second;
                      })->first);
}

Features Features::of(const DeviceInfo& device) {
  Features features;
  const auto is_met = [&](std::string_view need) { return need.empty() || device.has(need); };
  for (const FeatureRow& row : kFeatureRows | std::views::reverse) {
    if (std::ranges::all_of(row.needs, is_met) && has_formats_of(row.value, device) &&
        (row.implies == 0 || features.has(row.implies))) {
      features.values_.insert(row.value);
    }
  }
  return features;
}

Features Features::subset(std::span<const WGPUFeatureName> requested) const {
  Features chosen;
  chosen.values_.insert(WGPUFeatureName_CoreFeaturesAndLimits);
  for (const std::uint32_t feature : requested) {
    if (feature == dawn::kImplicitDeviceSynchronization) continue;
    if (!has(feature)) fail("the adapter does not have the feature {}", feature_name(feature));
    chosen.values_.insert(feature);
  }
  for (const FeatureRow& row : kFeatureRows) {
    if (row.implies != 0 && chosen.has(row.value)) chosen.values_.insert(row.implies);
  }
  return chosen;
}

bool Features::answers_to(std::uint32_t feature) const {
  return has(feature) || feature == dawn::kImplicitDeviceSynchronization;
}

std::vector<WGPUFeatureName> Features::list() const {
  std::vector<WGPUFeatureName> names;
  names.reserve(values_.size());
  for (const std::uint32_t value : values_) names.push_back(static_cast<WGPUFeatureName>(value));
  return names;
}

std::vector<std::string_view> Features::barred_from_shaders() const {
  std::vector<std::string_view> barred;
  for (const auto& [feature, needed] : kShaderFeatures) {
    if (!has(feature)) barred.push_back(needed);
  }
  return barred;
}

void Features::require_value(std::uint32_t feature, std::string_view what) const {
  if (has(feature)) return;
  fail("{} needs the feature {}, which the device was not created with", what,
       feature_name(feature));
}

}  // namespace halyard::webgpu
