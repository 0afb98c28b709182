#include "backends/vulkan/feature_chain.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>
#include <vector>

namespace halyard::vulkan {
namespace {

/// Features that are next to each other both in a struct of some type and in Features.
struct FeatureRun {
  VkStructureType type;
  std::uint16_t in_struct;  ///< These three are offsets.
  std::uint16_t first;
  std::uint16_t last;

  std::size_t count() const { return ((last - first) / sizeof(VkBool32)) + 1; }
  std::span<VkBool32> in(Features& features) const {
    return {&FeatureBit(first).in(features), count()};
  }
  VkBool32* in(VkBaseOutStructure* link) const {
    return reinterpret_cast<VkBool32*>(reinterpret_cast<std::byte*>(link) + in_struct);
  }
};

constexpr std::uint16_t kLinkSize = sizeof(VkBaseOutStructure);

/// Room for any of the structs that are added.
struct AddedStruct {
  VkBaseOutStructure link;
  std::array<VkBool32, 32> features{};
};

// NOLINTBEGIN(bugprone-macro-parentheses): a member's name cannot have any
// clang-format off
#define AT(member) offsetof(Features, member)
#define OWN(member, last) \
  {Features{}.member.sType, kLinkSize, AT(member) + kLinkSize, AT(member.last)}
#define PART(name, first, last) \
  {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##name##_FEATURES, kLinkSize, AT(first), AT(last)}
#define IN_1_3(member, first, last) \
  {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES, \
   offsetof(VkPhysicalDeviceVulkan13Features, first), AT(member.first), AT(member.last)}

/// Each is a whole struct, which can join any chain that has no place for its features.
constexpr auto kExtensionRuns = std::to_array<FeatureRun>({
    OWN(synchronization2, synchronization2),
    OWN(dynamic_rendering, dynamicRendering),
    OWN(maintenance4, maintenance4),
    OWN(dot, shaderIntegerDotProduct),
    OWN(size_control, computeFullSubgroups),
    OWN(zeroing, shaderZeroInitializeWorkgroupMemory),
    OWN(image_robustness, robustImageAccess),
    OWN(demote, shaderDemoteToHelperInvocation),
    OWN(depth_clip, depthClipEnable),
    OWN(terminate, shaderTerminateInvocation),
    OWN(robustness2, nullDescriptor),
    OWN(atomic_float, sparseImageFloat32AtomicAdd),
    OWN(atomic_float2, sparseImageFloat32AtomicMinMax),
    OWN(clock, shaderDeviceClock),
    OWN(matrix, cooperativeMatrixRobustBufferAccess),
    OWN(dynamic1, extendedDynamicState),
    OWN(dynamic2, extendedDynamicState2PatchControlPoints),
    OWN(dynamic3, extendedDynamicState3ShadingRateImageEnable),
    OWN(vertex_input, vertexInputDynamicState),
    OWN(mesh, meshShaderQueries),
    OWN(barycentrics, fragmentShaderBarycentric),
    OWN(swapchain1, swapchainMaintenance1),
    OWN(executables, pipelineExecutableInfo),
    OWN(portability, last),
    PART(16BIT_STORAGE, v11.storageBuffer16BitAccess, v11.storageInputOutput16),
    PART(MULTIVIEW, v11.multiview, v11.multiviewTessellationShader),
    PART(VARIABLE_POINTERS, v11.variablePointersStorageBuffer, v11.variablePointers),
    PART(SHADER_DRAW_PARAMETERS, v11.shaderDrawParameters, v11.shaderDrawParameters),
    PART(8BIT_STORAGE, v12.storageBuffer8BitAccess, v12.storagePushConstant8),
    PART(SHADER_ATOMIC_INT64, v12.shaderBufferInt64Atomics, v12.shaderSharedInt64Atomics),
    PART(SHADER_FLOAT16_INT8, v12.shaderFloat16, v12.shaderInt8),
    PART(DESCRIPTOR_INDEXING, v12.shaderInputAttachmentArrayDynamicIndexing, v12.runtimeDescriptorArray),
    PART(SCALAR_BLOCK_LAYOUT, v12.scalarBlockLayout, v12.scalarBlockLayout),
    PART(UNIFORM_BUFFER_STANDARD_LAYOUT, v12.uniformBufferStandardLayout, v12.uniformBufferStandardLayout),
    PART(SHADER_SUBGROUP_EXTENDED_TYPES, v12.shaderSubgroupExtendedTypes, v12.shaderSubgroupExtendedTypes),
    PART(SEPARATE_DEPTH_STENCIL_LAYOUTS, v12.separateDepthStencilLayouts, v12.separateDepthStencilLayouts),
    PART(HOST_QUERY_RESET, v12.hostQueryReset, v12.hostQueryReset),
    PART(TIMELINE_SEMAPHORE, v12.timelineSemaphore, v12.timelineSemaphore),
    PART(BUFFER_DEVICE_ADDRESS, v12.bufferDeviceAddress, v12.bufferDeviceAddressMultiDevice),
    PART(VULKAN_MEMORY_MODEL, v12.vulkanMemoryModel, v12.vulkanMemoryModelAvailabilityVisibilityChains),
});

/// These are never added, as each rules out the structs of all the extensions that it took in.
constexpr auto kVersionRuns = std::to_array<FeatureRun>({
    {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, kLinkSize, AT(v10), AT(v10.inheritedQueries)},
    OWN(v11, shaderDrawParameters),
    OWN(v12, subgroupBroadcastDynamicId),
    IN_1_3(synchronization2, synchronization2, synchronization2),
    IN_1_3(dynamic_rendering, dynamicRendering, dynamicRendering),
    IN_1_3(maintenance4, maintenance4, maintenance4),
    IN_1_3(dot, shaderIntegerDotProduct, shaderIntegerDotProduct),
    IN_1_3(size_control, subgroupSizeControl, computeFullSubgroups),
    IN_1_3(zeroing, shaderZeroInitializeWorkgroupMemory, shaderZeroInitializeWorkgroupMemory),
    IN_1_3(image_robustness, robustImageAccess, robustImageAccess),
    IN_1_3(demote, shaderDemoteToHelperInvocation, shaderDemoteToHelperInvocation),
    IN_1_3(terminate, shaderTerminateInvocation, shaderTerminateInvocation),
});
// clang-format on

static_assert(std::ranges::max(kExtensionRuns, {}, &FeatureRun::last).last + 8UL >=
                  sizeof(Features),
              "each struct in Features needs a row here");
static_assert(std::ranges::all_of(kExtensionRuns, [](const FeatureRun& run) {
  return std::size_t{run.last} - run.first < sizeof(AddedStruct::features);
}));

#undef AT
#undef OWN
#undef PART
#undef IN_1_3
// NOLINTEND(bugprone-macro-parentheses)

constexpr std::array<std::span<const FeatureRun>, 2> kFeatureRuns{kExtensionRuns, kVersionRuns};

/// Calls `visit` with each of `features` that the chain has a place for, and that place.
void pair_up(Features& features, VkPhysicalDeviceFeatures2& chain,
             void (*visit)(VkBool32& feature, VkBool32& place)) {
  for (auto* link = reinterpret_cast<VkBaseOutStructure*>(&chain); link != nullptr;
       link = link->pNext) {
    for (const auto runs : kFeatureRuns) {
      for (const FeatureRun& run : runs) {
        if (run.type != link->sType) continue;
        VkBool32* place = run.in(link);
        for (VkBool32& feature : run.in(features)) visit(feature, *place++);
      }
    }
  }
}

}  // namespace

Features features_in(const VkPhysicalDeviceFeatures2& chain) {
  Features features;
  VkPhysicalDeviceFeatures2 head = chain;
  pair_up(features, head, [](VkBool32& feature, VkBool32& place) { feature |= place; });
  return features;
}

std::shared_ptr<void> add_to_chain(Features wanted, VkPhysicalDeviceFeatures2& chain) {
  const auto added = std::make_shared<std::array<AddedStruct, kExtensionRuns.size()>>();
  pair_up(wanted, chain, [](VkBool32& feature, VkBool32& place) {
    place |= feature;
    feature = VK_FALSE;
  });
  AddedStruct* next = added->data();
  for (const FeatureRun& run : kExtensionRuns) {
    const std::span<const VkBool32> left = run.in(wanted);
    if (std::ranges::count(left, VK_TRUE) == 0) continue;
    std::ranges::copy(left, next->features.begin());
    next->link = {run.type, static_cast<VkBaseOutStructure*>(chain.pNext)};
    chain.pNext = next++;
  }
  return added;
}

void intersect(Features& features, const Features& other) {
  for (const auto runs : kFeatureRuns) {
    for (const FeatureRun& run : runs) {
      const VkBool32* on = &FeatureBit(run.first).in(other);
      for (VkBool32& feature : run.in(features)) feature &= *on++;
    }
  }
}

}  // namespace halyard::vulkan
