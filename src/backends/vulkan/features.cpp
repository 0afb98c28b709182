#include "backends/vulkan/features.hpp"

#include <algorithm>
#include <array>
#include <cstddef>

#include "backends/vulkan/failure.hpp"
#include "backends/vulkan/feature_chain.hpp"
#include "backends/vulkan/matrix_shapes.hpp"
#include "halyard/capability.hpp"
#include "halyard/vulkan.hpp"

namespace halyard::vulkan {
namespace {

using F = Features;
using P = Properties;
using Subset = PortabilityFeatures;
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
  const char* needs = nullptr;  ///< Of the instance. Without that, it counts as not offered.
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
    {"VK_EXT_image_robustness",                 k13,    base<&F::image_robustness>},
    {"VK_EXT_shader_demote_to_helper_invocation", k13,  base<&F::demote>},
    {"VK_KHR_shader_terminate_invocation",      k13,    base<&F::terminate>},
    // Vulkan 1.3 has the commands of these two, but not their structs.
    {"VK_EXT_extended_dynamic_state",           kNever, base<&F::dynamic1>},
    {"VK_EXT_extended_dynamic_state2",          kNever, base<&F::dynamic2>},
    {"VK_EXT_extended_dynamic_state3",          kNever, base<&F::dynamic3>,     base<&P::dynamic3>},
    {"VK_EXT_vertex_input_dynamic_state",       kNever, base<&F::vertex_input>},
    {"VK_EXT_depth_clip_enable",                kNever, base<&F::depth_clip>},
    {"VK_EXT_mesh_shader",                      kNever, base<&F::mesh>,         base<&P::mesh>},
    {"VK_KHR_fragment_shader_barycentric",      kNever, base<&F::barycentrics>},
    {"VK_EXT_robustness2",                      kNever, base<&F::robustness2>},
    {"VK_EXT_shader_atomic_float",              kNever, base<&F::atomic_float>},
    {"VK_EXT_shader_atomic_float2",             kNever, base<&F::atomic_float2>},
    {"VK_KHR_shader_clock",                     kNever, base<&F::clock>},
    {"VK_KHR_cooperative_matrix",               kNever, base<&F::matrix>,       base<&P::matrix>},
    {"VK_KHR_swapchain",                        kNever, nullptr,                nullptr, "VK_KHR_surface"},
    {"VK_EXT_swapchain_maintenance1",           kNever, base<&F::swapchain1>,   nullptr, "VK_EXT_surface_maintenance1"},
    {"VK_KHR_pipeline_executable_properties",   kNever, base<&F::executables>},
    {"VK_EXT_shader_viewport_index_layer"},
    {"VK_KHR_draw_indirect_count"},
    {"VK_KHR_calibrated_timestamps"},
    {"VK_EXT_calibrated_timestamps"},
    {"VK_EXT_memory_budget"},
    {"VK_KHR_push_descriptor"},
    // A device that offers it must be opened with it.
    {"VK_KHR_portability_subset",               kNever, base<&F::portability>},
});
// clang-format on

#define BIT(member) FeatureBit(offsetof(Features, member))

/// Without these a device is not listed.
constexpr auto kFloor = std::to_array<std::pair<const char*, FeatureBit>>({
    {"timeline semaphores", BIT(v12.timelineSemaphore)},
    {"VK_KHR_synchronization2", BIT(synchronization2.synchronization2)},
});

/// On wherever the device has them. Shaders take the first three for granted, as Vulkan 1.2 does.
constexpr auto kAlways = std::to_array<FeatureBit>({
    BIT(v11.multiview),
    BIT(robustness2.nullDescriptor),  // For empty bindings, as some drivers round ranges up.
    BIT(v12.uniformBufferStandardLayout),
    BIT(v12.subgroupBroadcastDynamicId),
    BIT(size_control.computeFullSubgroups),
    BIT(terminate.shaderTerminateInvocation),
    BIT(dynamic1.extendedDynamicState),  // It also lets a vertex buffer be bound with its size.
    BIT(v12.shaderOutputLayer),  // VK_EXT_shader_viewport_index_layer needs this and the next.
    BIT(v12.shaderOutputViewportIndex),
    BIT(v12.drawIndirectCount),  // Likewise for VK_KHR_draw_indirect_count.
    BIT(v10.fullDrawIndexUint32),
    BIT(v10.largePoints),
    BIT(v10.multiDrawIndirect),
    BIT(v10.samplerAnisotropy),
    BIT(v10.textureCompressionBC),
    BIT(v10.textureCompressionETC2),
    BIT(v10.textureCompressionASTC_LDR),
    BIT(swapchain1.swapchainMaintenance1),
});

constexpr auto kRobust = std::to_array<FeatureBit>({
    BIT(v10.robustBufferAccess),
    BIT(robustness2.robustBufferAccess2),
    BIT(image_robustness.robustImageAccess),
    BIT(robustness2.robustImageAccess2),
    BIT(matrix.cooperativeMatrixRobustBufferAccess),
});

/// What lets a descriptor for each kind of use be updated after it is bound.
constexpr auto kLate = std::to_array<std::pair<std::uint32_t, FeatureBit>>({
    {HALYARD_USAGE_STORAGE, BIT(v12.descriptorBindingStorageBufferUpdateAfterBind)},
    {HALYARD_USAGE_UNIFORM, BIT(v12.descriptorBindingUniformBufferUpdateAfterBind)},
});

template <std::uint32_t Usage>
bool updates_after_bind(const Support& support) {
  return (support.rebinds() & Usage) != 0;
}

template <VkSubgroupFeatureFlags Operations>
bool subgroups(const Support& support) {
  const auto& v11 = support.properties.v11;
  return (v11.subgroupSupportedStages & VK_SHADER_STAGE_COMPUTE_BIT) != 0 &&
         (v11.subgroupSupportedOperations & Operations) != 0;
}
/// Whether all of its subgroup operations work in all of these stages. Those on quads are promised
/// only to compute and fragment shaders.
template <VkShaderStageFlags Stages>
bool subgroups_in(const Support& support) {
  const auto& v11 = support.properties.v11;
  return (v11.subgroupSupportedStages & Stages) == Stages &&
         (Stages == VK_SHADER_STAGE_FRAGMENT_BIT ||
          v11.subgroupQuadOperationsInAllStages != VK_FALSE ||
          (v11.subgroupSupportedOperations & VK_SUBGROUP_FEATURE_QUAD_BIT) == 0);
}

bool presents(const Support& support) { return has_extension(support.offered, "VK_KHR_swapchain"); }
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
/// Its features are in kRobust, as they are on only where robustness is asked for and possible.
bool robust_in_range(const Support& support) {
  return support.features.v10.robustBufferAccess != VK_FALSE &&
         support.features.robustness2.robustBufferAccess2 != VK_FALSE;
}
bool vulkan_1_3(const Support& support) { return support.api_version >= k13; }
bool fast_dot(const Support& support) {
  return support.properties.dot.integerDotProduct4x8BitPackedSignedAccelerated != VK_FALSE;
}
bool sized_compute(const Support& support) {
  return (support.properties.size_control.requiredSubgroupSizeStages &
          VK_SHADER_STAGE_COMPUTE_BIT) != 0;
}
bool compute_matrices(const Support& support) {
  return (support.properties.matrix.cooperativeMatrixSupportedStages &
          VK_SHADER_STAGE_COMPUTE_BIT) != 0 &&
         !support.matrix_shapes.empty();
}
/// For what all of Vulkan has, but a portability subset may lack.
template <auto Member>
bool in_subset(const Support& support) {
  return !has_extension(support.offered, "VK_KHR_portability_subset") ||
         support.features.portability.*Member != VK_FALSE;
}
/// Stencil has to be resolved in another mode at the same time.
bool resolves_min_max(const Support& support) {
  constexpr VkResolveModeFlags kBoth = VK_RESOLVE_MODE_MIN_BIT | VK_RESOLVE_MODE_MAX_BIT;
  const auto& v12 = support.properties.v12;
  return (v12.supportedDepthResolveModes & kBoth) == kBoth && v12.independentResolve != VK_FALSE;
}
bool chooses_layers(const Support& support) {
  return has_extension(support.offered, "VK_EXT_shader_viewport_index_layer");
}
bool any_topology(const Support& support) {
  return support.properties.dynamic3.dynamicPrimitiveTopologyUnrestricted != VK_FALSE;
}

/// A device has the capability if it has all of the features and meets the condition.
struct Capability {
  std::string_view name;
  std::array<FeatureBit, 7> features{};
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
    {capability::cooperative_matrix,        {BIT(matrix.cooperativeMatrix), BIT(size_control.computeFullSubgroups)}, compute_matrices},
    {capability::storage8,                  {BIT(v12.storageBuffer8BitAccess)}},
    {capability::storage16,                 {BIT(v11.storageBuffer16BitAccess)}},
    {capability::uniform8,                  {BIT(v12.uniformAndStorageBuffer8BitAccess)}},
    {capability::uniform16,                 {BIT(v11.uniformAndStorageBuffer16BitAccess)}},
    {capability::push8,                     {BIT(v12.storagePushConstant8)}},
    {capability::push16,                    {BIT(v11.storagePushConstant16)}},
    {capability::input_output16,            {BIT(v11.storageInputOutput16)}},
    {capability::buffer_address,            {BIT(v12.bufferDeviceAddress)}},
    {capability::scalar_layout,             {BIT(v12.scalarBlockLayout)}},
    {capability::variable_pointers,        {BIT(v11.variablePointers), BIT(v11.variablePointersStorageBuffer)}},
    {capability::variable_buffer_pointers, {BIT(v11.variablePointersStorageBuffer)}},
    // The first feature alone would forbid device scope, which every plain atomic has, to all shaders.
    {capability::memory_model,             {BIT(v12.vulkanMemoryModel), BIT(v12.vulkanMemoryModelDeviceScope)}},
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
    {capability::float16_atomics,           {BIT(atomic_float2.shaderBufferFloat16Atomics)}},
    {capability::float16_atomic_add,        {BIT(atomic_float2.shaderBufferFloat16AtomicAdd)}},
    {capability::workgroup_float16_atomics, {BIT(atomic_float2.shaderSharedFloat16Atomics)}},
    {capability::workgroup_float16_atomic_add, {BIT(atomic_float2.shaderSharedFloat16AtomicAdd)}},
    {capability::float16_atomic_min_max,    {BIT(atomic_float2.shaderBufferFloat16AtomicMinMax)}},
    {capability::workgroup_float16_atomic_min_max, {BIT(atomic_float2.shaderSharedFloat16AtomicMinMax)}},
    {capability::float32_atomic_min_max,    {BIT(atomic_float2.shaderBufferFloat32AtomicMinMax)}},
    {capability::workgroup_float32_atomic_min_max, {BIT(atomic_float2.shaderSharedFloat32AtomicMinMax)}},
    {capability::float64_atomic_min_max,    {BIT(atomic_float2.shaderBufferFloat64AtomicMinMax)}},
    {capability::workgroup_float64_atomic_min_max, {BIT(atomic_float2.shaderSharedFloat64AtomicMinMax)}},
    {capability::texture_float32_atomics,   {BIT(atomic_float.shaderImageFloat32Atomics)}},
    {capability::texture_float32_atomic_add, {BIT(atomic_float.shaderImageFloat32AtomicAdd)}},
    {capability::texture_float32_atomic_min_max, {BIT(atomic_float2.shaderImageFloat32AtomicMinMax)}},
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
    {capability::robust_buffer_range,       {}, robust_in_range},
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
    {capability::code_statistics,          {BIT(executables.pipelineExecutableInfo)}},
});

constexpr auto kProfilingCapabilities = std::to_array<Capability>({
    {capability::profiling,                 {BIT(v12.hostQueryReset)}},
    {capability::timestamp_queries},
    {capability::pipeline_statistics,       {BIT(v12.hostQueryReset), BIT(v10.pipelineStatisticsQuery)}},
});

constexpr auto kGraphicsCapabilities = std::to_array<Capability>({
    {capability::graphics,                  {BIT(dynamic_rendering.dynamicRendering)}},
    {capability::present,                   {}, presents},
    {capability::first_instance},
    {capability::flat_first_vertex},
    {capability::bgra_vertices},
    {capability::texture_1d},
    {capability::texture_views},
    {capability::multisampled_copy},
    {capability::depth_stencil_copy},
    {capability::compressed_read},
    {capability::bc_3d,                     {BIT(v10.textureCompressionBC)}},
    {capability::view_swizzle},
    {capability::reinterpreting_copy},
    {capability::view_formats},
    {capability::cube_views},
    {capability::border_color},
    {capability::target_gaps},
    {capability::depth_resolve},
    {capability::read_only_aspect,          {BIT(v12.separateDepthStencilLayouts)}},
    {capability::dual_source_blending,      {BIT(v10.dualSrcBlend)}},
    {capability::layered_rendering,         {BIT(v12.shaderOutputLayer)}, chooses_layers},
    {capability::multiview,                 {BIT(v11.multiview)}},
    {capability::depth_resolve_min_max,     {}, resolves_min_max},
    {capability::lod_bias,                  {}, in_subset<&Subset::samplerMipLodBias>},
    {capability::mesh_shader,               {BIT(mesh.meshShader)}},
    {capability::task_shader,               {BIT(mesh.meshShader), BIT(mesh.taskShader)}},
    {capability::wireframe,                 {BIT(v10.fillModeNonSolid)}},
    {capability::depth_clamp,               {BIT(v10.depthClamp)}},
    {capability::viewport_depth_clamp,      {BIT(v10.depthClamp), BIT(depth_clip.depthClipEnable)}},
    {capability::depth_bias_clamp,          {BIT(v10.depthBiasClamp)}},
    {capability::independent_blend,         {BIT(v10.independentBlend)}},
    {capability::indirect_first_instance,   {BIT(v10.drawIndirectFirstInstance)}},
    {capability::indirect_stride},
    {capability::indirect_draw_count,       {BIT(v12.drawIndirectCount), BIT(v10.multiDrawIndirect)}},
    {capability::occlusion_queries},
    {capability::precise_occlusion_queries, {BIT(v10.occlusionQueryPrecise)}},
    {capability::cube_arrays,               {BIT(v10.imageCubeArray)}},
    {capability::vertex_stores,             {BIT(v10.vertexPipelineStoresAndAtomics)}},
    {capability::fragment_stores,           {BIT(v10.fragmentStoresAndAtomics)}},
    {capability::vertex_subgroups,          {}, subgroups_in<VK_SHADER_STAGE_VERTEX_BIT>},
    {capability::fragment_subgroups,        {}, subgroups_in<VK_SHADER_STAGE_FRAGMENT_BIT>},
    {capability::mesh_subgroups,            {BIT(mesh.meshShader)}, subgroups_in<VK_SHADER_STAGE_TASK_BIT_EXT | VK_SHADER_STAGE_MESH_BIT_EXT>},
    {capability::sample_shading,            {BIT(v10.sampleRateShading)}},
    {capability::interpolation_functions,   {BIT(v10.sampleRateShading)}, in_subset<&Subset::shaderSampleRateInterpolationFunctions>},
    {capability::clip_distance,             {BIT(v10.shaderClipDistance)}},
    {capability::cull_distance,             {BIT(v10.shaderCullDistance)}},
    {capability::draw_parameters,           {BIT(v11.shaderDrawParameters)}},
    {capability::primitive_id,              {BIT(v10.geometryShader)}},
    {capability::demote_to_helper,          {BIT(demote.shaderDemoteToHelperInvocation)}},
    {capability::barycentrics,              {BIT(barycentrics.fragmentShaderBarycentric)}},
    {capability::texture_array_indexing,    {BIT(v10.shaderSampledImageArrayDynamicIndexing), BIT(v10.shaderStorageImageArrayDynamicIndexing)}},
    {capability::texture_array_non_uniform_indexing, {BIT(v12.shaderSampledImageArrayNonUniformIndexing), BIT(v12.shaderStorageImageArrayNonUniformIndexing)}},
    {capability::bindless,                  {BIT(v12.runtimeDescriptorArray), BIT(v12.descriptorBindingPartiallyBound), BIT(robustness2.nullDescriptor),
                                             BIT(v12.descriptorBindingSampledImageUpdateAfterBind), BIT(v12.descriptorBindingStorageImageUpdateAfterBind),
                                             BIT(v10.shaderStorageBufferArrayDynamicIndexing), BIT(v12.shaderStorageBufferArrayNonUniformIndexing)}, updates_after_bind<HALYARD_USAGE_STORAGE>},
    {capability::bindless_uniforms,         {BIT(v10.shaderUniformBufferArrayDynamicIndexing), BIT(v12.shaderUniformBufferArrayNonUniformIndexing)}, updates_after_bind<HALYARD_USAGE_UNIFORM>},
    {capability::texture_gather_offsets,    {BIT(v10.shaderImageGatherExtended)}},
    {capability::texture_min_lod,           {BIT(v10.shaderResourceMinLod)}},
    {capability::storage_extended_formats,  {BIT(v10.shaderStorageImageExtendedFormats)}},
    {capability::storage_read_without_format, {BIT(v10.shaderStorageImageReadWithoutFormat)}},
    {capability::storage_write_without_format, {BIT(v10.shaderStorageImageWriteWithoutFormat)}},
    {capability::dynamic_depth_bias},
    {capability::dynamic_stencil_masks},
    {capability::dynamic_cull_mode,         {BIT(dynamic1.extendedDynamicState)}},
    {capability::dynamic_front_face,        {BIT(dynamic1.extendedDynamicState)}},
    {capability::dynamic_topology,          {BIT(dynamic1.extendedDynamicState)}},
    {capability::dynamic_any_topology,      {BIT(dynamic1.extendedDynamicState)}, any_topology},
    {capability::dynamic_depth_test,        {BIT(dynamic1.extendedDynamicState)}},
    {capability::dynamic_depth_write,       {BIT(dynamic1.extendedDynamicState)}},
    {capability::dynamic_depth_compare,     {BIT(dynamic1.extendedDynamicState)}},
    {capability::dynamic_stencil_test,      {BIT(dynamic1.extendedDynamicState)}},
    {capability::dynamic_stencil_ops,       {BIT(dynamic1.extendedDynamicState)}},
    {capability::dynamic_primitive_restart, {BIT(dynamic2.extendedDynamicState2)}},
    {capability::dynamic_depth_bias_enable, {BIT(dynamic2.extendedDynamicState2)}},
    {capability::dynamic_blend_enable,      {BIT(dynamic3.extendedDynamicState3ColorBlendEnable)}},
    {capability::dynamic_blend_equation,    {BIT(dynamic3.extendedDynamicState3ColorBlendEquation)}},
    {capability::dynamic_write_mask,        {BIT(dynamic3.extendedDynamicState3ColorWriteMask)}},
    {capability::dynamic_polygon_mode,      {BIT(dynamic3.extendedDynamicState3PolygonMode)}},
    {capability::dynamic_depth_clamp,       {BIT(v10.depthClamp), BIT(depth_clip.depthClipEnable), BIT(dynamic3.extendedDynamicState3DepthClipEnable)}},
    {capability::dynamic_alpha_to_coverage, {BIT(dynamic3.extendedDynamicState3AlphaToCoverageEnable)}},
    {capability::dynamic_sample_mask,       {BIT(dynamic3.extendedDynamicState3SampleMask)}},
    {capability::dynamic_vertex_input,      {BIT(vertex_input.vertexInputDynamicState)}},
});
// clang-format on

#undef BIT

bool has_all(const Features& features, std::span<const FeatureBit> bits) {
  return std::ranges::all_of(bits,
                             [&](FeatureBit bit) { return !bit || bit.in(features) != VK_FALSE; });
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

/// An extension that has no struct of its own turns its features on by being enabled.
Features enabled_in(const ExternalDevice& made) {
  Features on = features_in(made.features);
  if (is_among(made.extensions, "VK_KHR_draw_indirect_count")) on.v12.drawIndirectCount = VK_TRUE;
  if (is_among(made.extensions, "VK_EXT_shader_viewport_index_layer")) {
    on.v12.shaderOutputLayer = on.v12.shaderOutputViewportIndex = VK_TRUE;
  }
  return on;
}

}  // namespace

bool has_extension(std::span<const VkExtensionProperties> offered, std::string_view name) {
  return std::ranges::any_of(offered, [&](const auto& it) { return it.extensionName == name; });
}

bool is_among(std::span<const char* const> names, std::string_view name) {
  return std::ranges::any_of(names, [&](const char* it) { return it == name; });
}

Support::Support(const InstanceFunctions& vk, VkPhysicalDevice device, std::uint32_t version,
                 std::span<const std::string_view> instance_extensions, const ExternalDevice* made)
    : api_version(version),
      offered(enumerate<VkExtensionProperties>(
          "vkEnumerateDeviceExtensionProperties", [&](auto count, auto items) {
            return vk.EnumerateDeviceExtensionProperties(device, nullptr, count, items);
          })) {
  if (made != nullptr) {
    std::erase_if(offered,
                  [&](const auto& it) { return !is_among(made->extensions, it.extensionName); });
  }
  for (const Extension& extension : kExtensions) {
    if (extension.needs != nullptr &&
        std::ranges::count(instance_extensions, extension.needs) == 0) {
      std::erase_if(offered, [&](const auto& it) {
        return it.extensionName == std::string_view(extension.name);
      });
    }
    if (api_version < extension.core_since && has_extension(offered, extension.name)) {
      extensions.push_back(extension.name);
    }
  }
  VkPhysicalDeviceFeatures2 features2{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
                                      chain(features)};
  vk.GetPhysicalDeviceFeatures2(device, &features2);
  features.v10 = features2.features;
  if (made != nullptr) intersect(features, enabled_in(*made));
  if (api_version >= k13) {
    features.dynamic1.extendedDynamicState = VK_TRUE;
    features.dynamic2.extendedDynamicState2 = VK_TRUE;
  }

  VkPhysicalDeviceProperties2 properties2{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                          link(*this, properties, &Extension::properties)};
  vk.GetPhysicalDeviceProperties2(device, &properties2);
  properties.v10 = properties2.properties;
  if (features.matrix.cooperativeMatrix != VK_FALSE) matrix_shapes = matrix_shapes_of(vk, device);
}

const char* Support::missing() const {
  for (const auto& [name, bit] : kFloor) {
    if (!has_all(features, {&bit, 1})) return name;
  }
  return nullptr;
}

std::vector<const char*> Support::capabilities(bool draws, bool timestamps) const {
  std::vector<const char*> names;
  const auto add = [&](std::span<const Capability> table) {
    for (const auto& [name, bits, condition] : table) {
      if (has_all(features, bits) && (condition == nullptr || condition(*this))) {
        // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): a literal
        names.push_back(name.data());
      }
    }
  };
  add(kCapabilities);
  if (timestamps) add(kProfilingCapabilities);
  if (draws) add(kGraphicsCapabilities);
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
  Features enabled{.portability = features.portability};
  const auto enable = [&](std::span<const FeatureBit> bits) {
    for (const FeatureBit bit : bits) {
      if (bit) bit.in(enabled) = bit.in(features);
    }
  };
  for (const auto& [name, bit] : kFloor) enable({&bit, 1});
  enable(kAlways);
  if (robust) enable(kRobust);
  for (const auto& [use, bit] : kLate) {
    if ((rebinds() & use) != 0) enable({&bit, 1});
  }
  const auto enable_wanted = [&](std::span<const Capability> table) {
    for (const std::string_view name : wanted) {
      const auto row = std::ranges::find(table, name, &Capability::name);
      if (row != table.end()) enable(row->features);
    }
  };
  enable_wanted(kCapabilities);
  enable_wanted(kProfilingCapabilities);
  enable_wanted(kGraphicsCapabilities);
  return enabled;
}

void* Support::chain(Features& structs) const { return link(*this, structs, &Extension::features); }

}  // namespace halyard::vulkan
