#include "rules/limits.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <limits>

#include "base/chain.hpp"
#include "halyard/bind_group_layout.hpp"
#include "halyard/render_state.hpp"

namespace halyard::webgpu {
namespace {

template <class T>
struct LimitRow {
  std::string_view name;
  T WGPULimits::* member;
  T usual;
};

#define HALYARD_LIMIT(name, usual) {#name, &WGPULimits::name, usual}
constexpr auto kCounts = std::to_array<LimitRow<std::uint32_t>>({
    HALYARD_LIMIT(maxTextureDimension1D, 8192),
    HALYARD_LIMIT(maxTextureDimension2D, 8192),
    HALYARD_LIMIT(maxTextureDimension3D, 2048),
    HALYARD_LIMIT(maxTextureArrayLayers, 256),
    HALYARD_LIMIT(maxBindGroups, 4),
    HALYARD_LIMIT(maxBindGroupsPlusVertexBuffers, 24),
    HALYARD_LIMIT(maxBindingsPerBindGroup, 1000),
    HALYARD_LIMIT(maxDynamicUniformBuffersPerPipelineLayout, 8),
    HALYARD_LIMIT(maxDynamicStorageBuffersPerPipelineLayout, 4),
    HALYARD_LIMIT(maxSampledTexturesPerShaderStage, 16),
    HALYARD_LIMIT(maxSamplersPerShaderStage, 16),
    HALYARD_LIMIT(maxStorageBuffersPerShaderStage, 8),
    HALYARD_LIMIT(maxStorageTexturesPerShaderStage, 4),
    HALYARD_LIMIT(maxUniformBuffersPerShaderStage, 12),
    HALYARD_LIMIT(maxVertexBuffers, 8),
    HALYARD_LIMIT(maxVertexAttributes, 16),
    HALYARD_LIMIT(maxVertexBufferArrayStride, 2048),
    HALYARD_LIMIT(maxInterStageShaderVariables, 16),
    HALYARD_LIMIT(maxColorAttachments, 8),
    HALYARD_LIMIT(maxColorAttachmentBytesPerSample, 32),
    HALYARD_LIMIT(maxComputeWorkgroupStorageSize, 16384),
    HALYARD_LIMIT(maxComputeInvocationsPerWorkgroup, 256),
    HALYARD_LIMIT(maxComputeWorkgroupSizeX, 256),
    HALYARD_LIMIT(maxComputeWorkgroupSizeY, 256),
    HALYARD_LIMIT(maxComputeWorkgroupSizeZ, 64),
    HALYARD_LIMIT(maxComputeWorkgroupsPerDimension, 65535),
    HALYARD_LIMIT(maxImmediateSize, 64),
});
constexpr auto kSizes = std::to_array<LimitRow<std::uint64_t>>({
    HALYARD_LIMIT(maxUniformBufferBindingSize, 64 << 10),
    HALYARD_LIMIT(maxStorageBufferBindingSize, 128 << 20),
    HALYARD_LIMIT(maxBufferSize, 256 << 20),
});
constexpr auto kAlignments = std::to_array<LimitRow<std::uint32_t>>({
    HALYARD_LIMIT(minUniformBufferOffsetAlignment, 256),
    HALYARD_LIMIT(minStorageBufferOffsetAlignment, 256),
});
#undef HALYARD_LIMIT

template <class T>
T requested_value(const LimitRow<T>& row, const WGPULimits* requested, T otherwise) {
  const bool is_given =
      requested != nullptr && requested->*row.member != std::numeric_limits<T>::max();
  return is_given ? requested->*row.member : otherwise;
}

template <class T>
T choose_maximum(const LimitRow<T>& row, const WGPULimits& best, const WGPULimits* requested,
                 bool may_lower) {
  const T value = requested_value<T>(row, requested, 0);
  require(value <= best.*row.member, "the limit {} cannot be {}: the adapter's is {}", row.name,
          value, best.*row.member);
  if (may_lower && value != 0) return value;
  return std::min(std::max(value, row.usual), best.*row.member);
}

/// Halyard's binding limits are totals over a pipeline layout, which may serve three stages.
std::uint32_t per_stage(std::uint32_t total, std::uint32_t usual) {
  return std::clamp(total / 3, std::min(total, usual), 1000U);
}

}  // namespace

WGPULimits limits_of(const DeviceInfo& device) {
  const Limits& it = device.limits;
  const std::uint32_t groups = std::min(it.max_sets, kMaxBindGroups);
  const std::uint32_t vertex_buffers = std::min(it.max_vertex_buffers, kMaxVertexBuffers);
  const std::uint32_t targets = std::min(it.max_color_targets, kMaxColorTargets);
  return {.maxTextureDimension1D = it.max_texture_size,
          .maxTextureDimension2D = it.max_texture_size,
          .maxTextureDimension3D = it.max_texture_size_3d,
          .maxTextureArrayLayers = std::min(it.max_texture_layers, 0xFFFFU),
          .maxBindGroups = groups,
          .maxBindGroupsPlusVertexBuffers = std::max(groups + vertex_buffers, 24U),
          .maxBindingsPerBindGroup = 0xFFFF,
          .maxDynamicUniformBuffersPerPipelineLayout =
              std::min(it.max_dynamic_uniform_bindings, kMaxDynamicOffsets / 2),
          .maxDynamicStorageBuffersPerPipelineLayout =
              std::min(it.max_dynamic_storage_bindings, kMaxDynamicOffsets / 2),
          .maxSampledTexturesPerShaderStage = per_stage(it.max_sampled_textures, 16),
          .maxSamplersPerShaderStage = per_stage(it.max_samplers, 16),
          .maxStorageBuffersPerShaderStage = per_stage(it.max_storage_bindings, 8),
          .maxStorageTexturesPerShaderStage = per_stage(it.max_storage_textures, 4),
          .maxUniformBuffersPerShaderStage = per_stage(it.max_uniform_bindings, 12),
          .maxUniformBufferBindingSize = std::min(it.max_uniform_range, it.max_buffer_size),
          .maxStorageBufferBindingSize = std::min(it.max_storage_range, it.max_buffer_size) & ~3ULL,
          .minUniformBufferOffsetAlignment = std::max(it.uniform_alignment, 32U),
          .minStorageBufferOffsetAlignment = std::max(it.storage_alignment, 32U),
          .maxVertexBuffers = vertex_buffers,
          .maxBufferSize = it.max_buffer_size,
          .maxVertexAttributes = std::min(it.max_vertex_attributes, kMaxVertexAttributes),
          .maxVertexBufferArrayStride = 2048,
          .maxInterStageShaderVariables = it.max_varyings,
          .maxColorAttachments = targets,
          .maxColorAttachmentBytesPerSample = targets * 16,
          .maxComputeWorkgroupStorageSize = it.max_workgroup_memory,
          .maxComputeInvocationsPerWorkgroup = it.max_group_invocations,
          .maxComputeWorkgroupSizeX = it.max_group_size[0],
          .maxComputeWorkgroupSizeY = it.max_group_size[1],
          .maxComputeWorkgroupSizeZ = it.max_group_size[2],
          .maxComputeWorkgroupsPerDimension = std::ranges::min(it.max_groups),
          .maxImmediateSize = std::min(it.max_push_size, kMaxImmediateSize)};
}

WGPULimits choose_limits(const WGPULimits& best, const WGPULimits* requested, bool may_lower) {
  if (requested != nullptr) {
    check_chain(requested->nextInChain, WGPUSType_CompatibilityModeLimits, WGPUSType_NativeLimits);
  }
  WGPULimits chosen{};
  for (const auto& row : kCounts)
    chosen.*row.member = choose_maximum(row, best, requested, may_lower);
  for (const auto& row : kSizes)
    chosen.*row.member = choose_maximum(row, best, requested, may_lower);
  for (const auto& row : kAlignments) {
    const std::uint32_t value = requested_value(row, requested, row.usual);
    require(std::has_single_bit(value) && value >= best.*row.member,
            "the limit {} cannot be {}: it must be a power of two, and the adapter's is {}",
            row.name, value, best.*row.member);
    chosen.*row.member = std::min(value, row.usual);
  }
  return chosen;
}

void write_limits(const WGPULimits& limits, WGPULimits& out) {
  WGPUChainedStruct* const chain = out.nextInChain;
  check_chain(chain, WGPUSType_CompatibilityModeLimits, WGPUSType_NativeLimits);
  out = limits;
  out.nextInChain = chain;
  for (WGPUChainedStruct* link = chain; link != nullptr; link = link->next) {
    if (link->sType == WGPUSType_CompatibilityModeLimits) {
      const std::uint32_t buffers = limits.maxStorageBuffersPerShaderStage;
      const std::uint32_t textures = limits.maxStorageTexturesPerShaderStage;
      *reinterpret_cast<WGPUCompatibilityModeLimits*>(link) = {*link, buffers, textures, buffers,
                                                               textures};
    } else {
      *reinterpret_cast<WGPUNativeLimits*>(link) = {*link, 1'000'000};
    }
  }
}

}  // namespace halyard::webgpu
