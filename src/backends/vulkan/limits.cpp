#include "backends/vulkan/limits.hpp"

#include <algorithm>
#include <array>

namespace halyard::vulkan {
namespace {

auto or_else(auto value, auto otherwise) { return value != 0 ? value : otherwise; }

/// The least of some limits. Those on updates after binding are zero where they do not apply.
std::uint32_t least_stated(std::initializer_list<std::uint32_t> limits) {
  std::uint32_t least = UINT32_MAX;
  for (const std::uint32_t limit : limits) least = std::min(least, or_else(limit, least));
  return least;
}

/// Lowers the largest of some limits until their sum fits a total.
void share(std::uint32_t total, std::span<std::uint32_t*> limits) {
  std::ranges::sort(limits, {}, [](const std::uint32_t* limit) { return *limit; });
  auto left = static_cast<std::uint32_t>(limits.size());
  for (std::uint32_t* limit : limits) {
    *limit = std::min(*limit, total / left--);
    total -= *limit;
  }
}

/// Vulkan counts a layout that has a late set against a second family of limits.
void describe_bindings(const Properties& properties, HalyardDeviceInfo& info,
                       HalyardGraphicsInfo& graphics) {
  const VkPhysicalDeviceLimits& v10 = properties.v10.limits;
  const VkPhysicalDeviceVulkan12Properties& v12 = properties.v12;
#define LIMIT_ON(Kind)                                                                           \
  least_stated({v10.maxPerStageDescriptor##Kind, v12.maxPerStageDescriptorUpdateAfterBind##Kind, \
                v10.maxDescriptorSet##Kind, v12.maxDescriptorSetUpdateAfterBind##Kind})
  info.max_uniform_bindings = LIMIT_ON(UniformBuffers);
  info.max_storage_bindings = LIMIT_ON(StorageBuffers);
  graphics.max_sampled_textures = LIMIT_ON(SampledImages);
  graphics.max_storage_textures = LIMIT_ON(StorageImages);
  graphics.max_samplers = LIMIT_ON(Samplers);
#undef LIMIT_ON

  // A stage's resources include its colour targets, and leave out samplers.
  std::array resources{&info.max_uniform_bindings, &info.max_storage_bindings,
                       &graphics.max_sampled_textures, &graphics.max_storage_textures};
  share(least_stated({v10.maxPerStageResources, v12.maxPerStageUpdateAfterBindResources}) -
            graphics.max_color_targets,
        resources);
  std::array descriptors{resources[0], resources[1], resources[2], resources[3],
                         &graphics.max_samplers};
  share(properties.v11.maxPerSetDescriptors, descriptors);

  info.max_sets = v10.maxBoundDescriptorSets;
  info.max_dynamic_storage_bindings =
      least_stated({v10.maxDescriptorSetStorageBuffersDynamic,
                    v12.maxDescriptorSetUpdateAfterBindStorageBuffersDynamic});
  info.max_dynamic_uniform_bindings =
      least_stated({v10.maxDescriptorSetUniformBuffersDynamic,
                    v12.maxDescriptorSetUpdateAfterBindUniformBuffersDynamic});
  info.max_push_size = v10.maxPushConstantsSize;
}

void describe_compute(const Properties& properties, HalyardDeviceInfo& info) {
  const VkPhysicalDeviceLimits& limits = properties.v10.limits;
  const VkDeviceSize allocation = properties.v11.maxMemoryAllocationSize;
  info.max_buffer_size =
      std::min(allocation, or_else(properties.maintenance4.maxBufferSize, allocation));
  info.max_storage_range = limits.maxStorageBufferRange;
  info.max_uniform_range = limits.maxUniformBufferRange;
  info.storage_alignment = static_cast<std::uint32_t>(limits.minStorageBufferOffsetAlignment);
  info.uniform_alignment = static_cast<std::uint32_t>(limits.minUniformBufferOffsetAlignment);

  std::ranges::copy(limits.maxComputeWorkGroupCount, info.max_groups);
  std::ranges::copy(limits.maxComputeWorkGroupSize, info.max_group_size);
  info.max_group_invocations = limits.maxComputeWorkGroupInvocations;
  info.max_workgroup_memory = limits.maxComputeSharedMemorySize;
  info.min_subgroup_size =
      or_else(properties.size_control.minSubgroupSize, properties.v11.subgroupSize);
  info.max_subgroup_size =
      or_else(properties.size_control.maxSubgroupSize, properties.v11.subgroupSize);
  info.default_subgroup_size = properties.v11.subgroupSize;
  info.max_subgroups_per_group = properties.size_control.maxComputeWorkgroupSubgroups;
}

void describe_drawing(const Support& support, HalyardGraphicsInfo& graphics) {
  const VkPhysicalDeviceLimits& limits = support.properties.v10.limits;
  graphics.max_texture_size = std::min({limits.maxImageDimension1D, limits.maxImageDimension2D,
                                        limits.maxImageDimensionCube, limits.maxFramebufferWidth,
                                        limits.maxFramebufferHeight});
  graphics.max_texture_size_3d = limits.maxImageDimension3D;
  graphics.max_texture_layers = limits.maxImageArrayLayers;
  graphics.max_pass_layers = limits.maxFramebufferLayers;
  // A view mask has 32 bits.
  graphics.max_views = std::min(support.properties.v11.maxMultiviewViewCount, 32U);
  graphics.max_anisotropy = support.features.v10.samplerAnisotropy != VK_FALSE
                                ? static_cast<std::uint32_t>(limits.maxSamplerAnisotropy)
                                : 1;
  graphics.max_color_targets = std::min<std::uint32_t>(
      {HALYARD_MAX_COLOR_TARGETS, limits.maxColorAttachments, limits.maxFragmentOutputAttachments});
  graphics.max_vertex_buffers =
      std::min<std::uint32_t>(HALYARD_MAX_VERTEX_BUFFERS, limits.maxVertexInputBindings);
  graphics.max_vertex_attributes =
      std::min<std::uint32_t>(HALYARD_MAX_VERTEX_ATTRIBUTES, limits.maxVertexInputAttributes);
  // The position takes four of the components.
  const std::uint32_t components =
      std::min(limits.maxVertexOutputComponents, limits.maxFragmentInputComponents);
  graphics.max_varyings = (std::max(components, 4U) / 4) - 1;
}

void describe_meshes(const Support& support, HalyardGraphicsInfo& graphics) {
  if (support.features.mesh.meshShader == VK_FALSE) return;
  const VkPhysicalDeviceMeshShaderPropertiesEXT& mesh = support.properties.mesh;
  graphics.max_mesh_groups = least_stated(
      {std::ranges::min(mesh.maxMeshWorkGroupCount), std::ranges::min(mesh.maxTaskWorkGroupCount)});
  graphics.max_mesh_total_groups =
      least_stated({mesh.maxMeshWorkGroupTotalCount, mesh.maxTaskWorkGroupTotalCount});
  graphics.max_mesh_invocations = least_stated(
      {mesh.maxMeshWorkGroupInvocations, mesh.maxTaskWorkGroupInvocations,
       std::ranges::min(mesh.maxMeshWorkGroupSize), std::ranges::min(mesh.maxTaskWorkGroupSize)});
  graphics.max_mesh_vertices = mesh.maxMeshOutputVertices;
  graphics.max_mesh_primitives = mesh.maxMeshOutputPrimitives;
  graphics.max_mesh_memory = least_stated(
      {mesh.maxMeshSharedMemorySize, mesh.maxTaskSharedMemorySize,
       mesh.maxMeshPayloadAndSharedMemorySize, mesh.maxTaskPayloadAndSharedMemorySize});
  graphics.max_task_payload = mesh.maxTaskPayloadSize;
}

}  // namespace

void describe_limits(const Support& support, HalyardDeviceInfo& info,
                     HalyardGraphicsInfo& graphics) {
  describe_compute(support.properties, info);
  describe_drawing(support, graphics);
  describe_meshes(support, graphics);
  describe_bindings(support.properties, info, graphics);
}

}  // namespace halyard::vulkan
