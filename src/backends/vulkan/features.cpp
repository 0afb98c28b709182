#include "backends/vulkan/features.hpp"

#include <algorithm>
#include <array>

#include "backends/vulkan/failure.hpp"
#include "halyard/capability.hpp"

namespace halyard::vulkan {
namespace {

using F = Features;
using P = Properties;
using P12 = VkPhysicalDeviceVulkan12Properties;

template <auto Member, class Structs>
VkBaseOutStructure* base(Structs& structs) {
  return reinterpret_cast<VkBaseOutStructure*>(&(structs.*Member));
}

struct Extension {
  const char* name;
  std::uint32_t core_since = UINT32_MAX;
  VkBaseOutStructure* (*features)(Features&) = nullptr;
  VkBaseOutStructure* (*properties)(Properties&) = nullptr;
};

constexpr std::uint32_t k13 = VK_API_VERSION_1_3;
constexpr std::uint32_t kNever = UINT32_MAX;

/// Each is enabled wherever it is offered.
// clang-format off
constexpr auto kExtensions = std::to_array<Extension>({
    {"VK_KHR_synchronization2",                 k13,    base<&F::synchronization2>},
    {"VK_KHR_dynamic_rendering",                k13,    base<&F::dynamic_rendering>},
    {"VK_KHR_maintenance4",                     k13,    base<&F::maintenance4>, base<&P::maintenance4>},
    {"VK_KHR_shader_integer_dot_product",       k13,    base<&F::dot>,          base<&P::dot>},
    {"VK_EXT_subgroup_size_control",            k13,    base<&F::size_control>, base<&P::size_control>},
    {"VK_KHR_zero_initialize_workgroup_memory", k13,    base<&F::zeroing>},
    {"VK_KHR_shader_non_semantic_info",         k13},
    {"VK_EXT_robustness2",                      kNever, base<&F::robustness2>},
    {"VK_EXT_shader_atomic_float",              kNever, base<&F::atomic_float>},
    {"VK_KHR_shader_clock",                     kNever, base<&F::clock>},
    {"VK_KHR_cooperative_matrix",               kNever, base<&F::matrix>},
    {"VK_EXT_memory_budget"},
    {"VK_KHR_portability_subset"},  // A device that offers it must be opened with it.
});
// clang-format on

using Bit = VkBool32& (*)(Features&);

// NOLINTNEXTLINE(bugprone-macro-parentheses): a member's name cannot have any
#define BIT(member) [](Features& features) -> VkBool32& { return features.member; }

/// Without these a device is not listed.
constexpr auto kFloor = std::to_array<std::pair<const char*, Bit>>({
    {"timeline semaphores", BIT(v12.timelineSemaphore)},
    {"VK_KHR_synchronization2", BIT(synchronization2.synchronization2)},
    {"VK_KHR_dynamic_rendering", BIT(dynamic_rendering.dynamicRendering)},
});

/// On wherever the device has them. Shaders take the first three for granted, as Vulkan 1.2 does.
constexpr auto kAlways = std::to_array<Bit>({
    BIT(v11.multiview),
    BIT(v12.uniformBufferStandardLayout),
    BIT(v12.subgroupBroadcastDynamicId),
    BIT(size_control.computeFullSubgroups),
});

constexpr auto kRobust = std::to_array<Bit>({
    BIT(v10.robustBufferAccess),
    BIT(robustness2.robustBufferAccess2),
    BIT(matrix.cooperativeMatrixRobustBufferAccess),
});

/// What lets a descriptor for each kind of use be updated after it is bound.
constexpr auto kLate = std::to_array<std::pair<std::uint32_t, Bit>>({
    {HALYARD_USAGE_STORAGE, BIT(v12.descriptorBindingStorageBufferUpdateAfterBind)},
    {HALYARD_USAGE_UNIFORM, BIT(v12.descriptorBindingUniformBufferUpdateAfterBind)},
});

template <VkSubgroupFeatureFlags Operations>
bool subgroups(const Support& support) {
  const auto& v11 = support.properties.v11;
  return (v11.subgroupSupportedStages & VK_SHADER_STAGE_COMPUTE_BIT) != 0 &&
         (v11.subgroupSupportedOperations & Operations) != 0;
}
template <auto Member>
bool property(const Support& support) {
  return support.properties.v12.*Member != VK_FALSE;
}
template <auto Member>
bool all_independent(const Support& support) {
  return support.properties.v12.*Member == VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_ALL;
}
template <auto Member>
bool some_independent(const Support& support) {
  return support.properties.v12.*Member != VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_NONE;
}
bool vulkan_1_3(const Support& support) { return support.api_version >= k13; }
bool fast_dot(const Support& support) {
  return support.properties.dot.integerDotProduct4x8BitPackedSignedAccelerated != VK_FALSE;
}
bool sized_compute(const Support& support) {
  return (support.properties.size_control.requiredSubgroupSizeStages &
          VK_SHADER_STAGE_COMPUTE_BIT) != 0;
}

/// A device has the capability if it has all of the features and meets the condition.
struct Capability {
  std::string_view name;
  std::array<Bit, 2> features{};
  bool (*condition)(const Support&) = nullptr;
};

// clang-format off
constexpr auto kCapabilities = std::to_array<Capability>({
    {capability::indirect_dispatch},
    {capability::spirv_1_4},
    {capability::spirv_1_5},
    {capability::spirv_1_6,                 {}, vulkan_1_3},
    {capability::int8,                      {BIT(v12.shaderInt8)}},
    {capability::int16,                     {BIT(v10.shaderInt16)}},
    {capability::int64,                     {BIT(v10.shaderInt64)}},
    {capability::float16,                   {BIT(v12.shaderFloat16)}},
    {capability::float64,                   {BIT(v10.shaderFloat64)}},
    {capability::packed_dot,                {BIT(dot.shaderIntegerDotProduct)}},
    {capability::packed_dot_accelerated,    {BIT(dot.shaderIntegerDotProduct)}, fast_dot},
    {capability::cooperative_matrix,        {BIT(matrix.cooperativeMatrix), BIT(size_control.computeFullSubgroups)}},
    {capability::storage8,                  {BIT(v12.storageBuffer8BitAccess)}},
    {capability::storage16,                 {BIT(v11.storageBuffer16BitAccess)}},
    {capability::uniform8,                  {BIT(v12.uniformAndStorageBuffer8BitAccess)}},
    {capability::uniform16,                 {BIT(v11.uniformAndStorageBuffer16BitAccess)}},
    {capability::push8,                     {BIT(v12.storagePushConstant8)}},
    {capability::push16,                    {BIT(v11.storagePushConstant16)}},
    {capability::buffer_address,            {BIT(v12.bufferDeviceAddress)}},
    {capability::scalar_layout,             {BIT(v12.scalarBlockLayout)}},
    {capability::variable_pointers,        {BIT(v11.variablePointers), BIT(v11.variablePointersStorageBuffer)}},
    {capability::variable_buffer_pointers, {BIT(v11.variablePointersStorageBuffer)}},
    {capability::memory_model,             {BIT(v12.vulkanMemoryModel)}},
    {capability::memory_model_device_scope, {BIT(v12.vulkanMemoryModel), BIT(v12.vulkanMemoryModelDeviceScope)}},
    {capability::int64_atomics,            {BIT(v12.shaderBufferInt64Atomics)}},
    {capability::workgroup_int64_atomics,  {BIT(v12.shaderSharedInt64Atomics)}},
    {capability::float32_atomics,          {BIT(atomic_float.shaderBufferFloat32Atomics)}},
    {capability::workgroup_float32_atomics, {BIT(atomic_float.shaderSharedFloat32Atomics)}},
    {capability::float32_atomic_add,       {BIT(atomic_float.shaderBufferFloat32AtomicAdd)}},
    {capability::workgroup_float32_atomic_add, {BIT(atomic_float.shaderSharedFloat32AtomicAdd)}},
    {capability::float64_atomics,          {BIT(atomic_float.shaderBufferFloat64Atomics)}},
    {capability::workgroup_float64_atomics, {BIT(atomic_float.shaderSharedFloat64Atomics)}},
    {capability::float64_atomic_add,       {BIT(atomic_float.shaderBufferFloat64AtomicAdd)}},
    {capability::workgroup_float64_atomic_add, {BIT(atomic_float.shaderSharedFloat64AtomicAdd)}},
    {capability::denorm_preserve16,        {}, property<&P12::shaderDenormPreserveFloat16>},
    {capability::denorm_preserve32,        {}, property<&P12::shaderDenormPreserveFloat32>},
    {capability::denorm_preserve64,        {}, property<&P12::shaderDenormPreserveFloat64>},
    {capability::denorm_flush16,           {}, property<&P12::shaderDenormFlushToZeroFloat16>},
    {capability::denorm_flush32,           {}, property<&P12::shaderDenormFlushToZeroFloat32>},
    {capability::denorm_flush64,           {}, property<&P12::shaderDenormFlushToZeroFloat64>},
    {capability::inf_nan_preserve16,       {}, property<&P12::shaderSignedZeroInfNanPreserveFloat16>},
    {capability::inf_nan_preserve32,       {}, property<&P12::shaderSignedZeroInfNanPreserveFloat32>},
    {capability::inf_nan_preserve64,       {}, property<&P12::shaderSignedZeroInfNanPreserveFloat64>},
    {capability::round_even16,             {}, property<&P12::shaderRoundingModeRTEFloat16>},
    {capability::round_even32,             {}, property<&P12::shaderRoundingModeRTEFloat32>},
    {capability::round_even64,             {}, property<&P12::shaderRoundingModeRTEFloat64>},
    {capability::round_zero16,             {}, property<&P12::shaderRoundingModeRTZFloat16>},
    {capability::round_zero32,             {}, property<&P12::shaderRoundingModeRTZFloat32>},
    {capability::round_zero64,             {}, property<&P12::shaderRoundingModeRTZFloat64>},
    {capability::mixed_denorms,            {}, all_independent<&P12::denormBehaviorIndependence>},
    {capability::mixed_denorms32,          {}, some_independent<&P12::denormBehaviorIndependence>},
    {capability::mixed_rounding,           {}, all_independent<&P12::roundingModeIndependence>},
    {capability::mixed_rounding32,         {}, some_independent<&P12::roundingModeIndependence>},
    {capability::zeroed_workgroup_memory,   {BIT(zeroing.shaderZeroInitializeWorkgroupMemory)}},
    {capability::local_size_id,             {BIT(maintenance4.maintenance4)}},
    {capability::subgroup_basic,            {}, subgroups<VK_SUBGROUP_FEATURE_BASIC_BIT>},
    {capability::subgroup_vote,             {}, subgroups<VK_SUBGROUP_FEATURE_VOTE_BIT>},
    {capability::subgroup_arithmetic,       {}, subgroups<VK_SUBGROUP_FEATURE_ARITHMETIC_BIT>},
    {capability::subgroup_ballot,           {}, subgroups<VK_SUBGROUP_FEATURE_BALLOT_BIT>},
    {capability::subgroup_shuffle,          {}, subgroups<VK_SUBGROUP_FEATURE_SHUFFLE_BIT>},
    {capability::subgroup_shuffle_relative, {}, subgroups<VK_SUBGROUP_FEATURE_SHUFFLE_RELATIVE_BIT>},
    {capability::subgroup_clustered,        {}, subgroups<VK_SUBGROUP_FEATURE_CLUSTERED_BIT>},
    {capability::subgroup_quad,             {}, subgroups<VK_SUBGROUP_FEATURE_QUAD_BIT>},
    {capability::subgroup_extended_types,   {BIT(v12.shaderSubgroupExtendedTypes)}},
    {capability::subgroup_size_control,     {BIT(size_control.subgroupSizeControl)}, sized_compute},
    {capability::shader_clock,             {BIT(clock.shaderDeviceClock)}},
    {capability::subgroup_clock,           {BIT(clock.shaderSubgroupClock)}},
});
// clang-format on

#undef BIT

bool has_all(Features features, std::span<const Bit> bits) {
  return std::ranges::all_of(bits, [&](Bit bit) { return !bit || bit(features) != VK_FALSE; });
}

template <class Structs>
void* link(const Support& support, Structs& structs,
           VkBaseOutStructure* (*Extension::*part)(Structs&)) {
  structs.v11.pNext = &structs.v12;
  VkBaseOutStructure* last = base<&Structs::v12>(structs);
  for (const Extension& extension : kExtensions) {
    if (extension.*part != nullptr && (support.api_version >= extension.core_since ||
                                       has_extension(support.offered, extension.name))) {
      last = last->pNext = (extension.*part)(structs);
    }
  }
  last->pNext = nullptr;
  return &structs.v11;
}

}  // namespace

bool has_extension(std::span<const VkExtensionProperties> offered, std::string_view name) {
  return std::ranges::any_of(offered, [&](const auto& it) { return it.extensionName == name; });
}

Support::Support(const InstanceFunctions& vk, VkPhysicalDevice device, std::uint32_t version)
    : api_version(version),
      offered(enumerate<VkExtensionProperties>(
          "vkEnumerateDeviceExtensionProperties", [&](auto count, auto items) {
            return vk.EnumerateDeviceExtensionProperties(device, nullptr, count, items);
          })) {
  for (const Extension& extension : kExtensions) {
    if (api_version < extension.core_since && has_extension(offered, extension.name)) {
      extensions.push_back(extension.name);
    }
  }
  VkPhysicalDeviceFeatures2 features2{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
                                      chain(features)};
  vk.GetPhysicalDeviceFeatures2(device, &features2);
  features.v10 = features2.features;

  VkPhysicalDeviceProperties2 properties2{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                          link(*this, properties, &Extension::properties)};
  vk.GetPhysicalDeviceProperties2(device, &properties2);
  properties.v10 = properties2.properties;
}

const char* Support::missing() const {
  for (const auto& [name, bit] : kFloor) {
    if (!has_all(features, {&bit, 1})) return name;
  }
  return nullptr;
}

std::vector<const char*> Support::capabilities() const {
  std::vector<const char*> names;
  for (const auto& [name, bits, condition] : kCapabilities) {
    if (has_all(features, bits) && (condition == nullptr || condition(*this))) {
      names.push_back(name.data());  // NOLINT(bugprone-suspicious-stringview-data-usage): a literal
    }
  }
  return names;
}

std::uint32_t Support::rebinds() const {
  // Canonical sets are late as a whole, so a small budget for such descriptors would limit graphs.
  constexpr std::uint32_t kAmple = 1 << 24;
  if (properties.v12.robustBufferAccessUpdateAfterBind == VK_FALSE ||
      properties.v12.maxUpdateAfterBindDescriptorsInAllPools < kAmple) {
    return 0;
  }
  std::uint32_t usage = 0;
  for (const auto& [use, bit] : kLate) usage |= has_all(features, {&bit, 1}) ? use : 0;
  return usage;
}

Features Support::features_for(abi::Items<const char*> wanted, bool robust) const {
  Features supported = features;
  Features enabled;
  const auto enable = [&](std::span<const Bit> bits) {
    for (const Bit bit : bits) {
      if (bit != nullptr) bit(enabled) = bit(supported);
    }
  };
  for (const auto& [name, bit] : kFloor) enable({&bit, 1});
  enable(kAlways);
  if (robust) enable(kRobust);
  for (const auto& [use, bit] : kLate) {
    if ((rebinds() & use) != 0) enable({&bit, 1});
  }
  for (const std::string_view name : wanted) {
    const auto row = std::ranges::find(kCapabilities, name, &Capability::name);
    if (row != kCapabilities.end()) enable(row->features);
  }
  return enabled;
}

void* Support::chain(Features& structs) const { return link(*this, structs, &Extension::features); }

}  // namespace halyard::vulkan
