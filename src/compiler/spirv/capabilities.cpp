#include "compiler/spirv/capabilities.hpp"

#include <algorithm>
#include <array>
#include <set>
#include <string_view>
#include <utility>
#include <variant>

#include <fmt/format.h>

#include "compiler/spirv/extensions.hpp"
#include "compiler/spirv/narrow_storage.hpp"
#include "compiler/spirv/operations.hpp"
#include "halyard/capability.hpp"

namespace halyard::compiler::spirv {
namespace {

template <std::uint32_t Minor>
bool has_version(const Module& module) {
  return module.binary().version() == version(1, Minor);
}

bool has_scalar_layout(const Module& module) { return module.binary().needs_scalar_layout; }

bool has_implicit_int8(const Module& module) {
  return module.declares(spv::Capability::DotProductInput4x8Bit);
}

bool has_interpolation_functions(const Module& module) {
  return module.declares(spv::Capability::InterpolationFunction);
}

bool has_local_size_id(const Module& module) {
  return std::ranges::any_of(module.all(spv::Op::OpExecutionModeId), [](const Instruction& mode) {
    return mode.as<spv::ExecutionMode>(1) == spv::ExecutionMode::LocalSizeId;
  });
}

bool has_workgroup_initialiser(const Module& module) {
  return std::ranges::any_of(module.all(spv::Op::OpVariable), [](const Instruction& variable) {
    return variable.as<spv::StorageClass>(0) == spv::StorageClass::Workgroup &&
           variable.operands.size() > 1;
  });
}

/// The types that Vulkan's shaderSubgroupExtendedTypes covers. Doubles are not among them.
bool is_extended_type(const Module& module, const Instruction& type) {
  switch (type.op) {
    case spv::Op::OpTypeVector: return is_extended_type(module, module.definition(type.ids[0]));
    case spv::Op::OpTypeInt: return type.operands[0] != 32;
    case spv::Op::OpTypeFloat: return type.operands[0] < 32;
    default: return false;
  }
}

bool is_subgroup_operation(const Instruction& instruction) {
  return instruction.op >= spv::Op::OpGroupNonUniformElect &&
         instruction.op <= spv::Op::OpGroupNonUniformQuadSwap;
}

bool has_extended_subgroup_operation(const Module& module) {
  const auto is_extended_value = [&](Id id) {
    const Id type = module.definition(id).type;
    return type != 0 && is_extended_type(module, module.definition(type));
  };
  return std::ranges::any_of(module.instructions(), [&](const Instruction& instruction) {
    return is_subgroup_operation(instruction) &&
           std::ranges::any_of(instruction.ids, is_extended_value);
  });
}

/// GLSL's compiler declares no capability for it.
bool indexes_handles_by_variable(const Module& module) {
  return std::ranges::any_of(module.instructions(), [&](const Instruction& each) {
    if (each.op != spv::Op::OpAccessChain && each.op != spv::Op::OpInBoundsAccessChain)
      return false;
    if (each.ids.size() < 2 || module.definition(each.type).as<spv::StorageClass>(0) !=
                                   spv::StorageClass::UniformConstant) {
      return false;
    }
    const spv::Op index = module.definition(each.ids[1]).op;
    return index < spv::Op::OpConstantTrue || index > spv::Op::OpSpecConstantOp;
  });
}

/// A need that no OpCapability declares.
using Trait = bool (*)(const Module&);

struct Row {
  std::variant<spv::Capability, Trait> cause;
  std::string_view name;
};

constexpr std::string_view kEveryDevice{};

using Spv = spv::Capability;
constexpr auto kRows = std::to_array<Row>({
    {Spv::Matrix, kEveryDevice},
    {Spv::Shader, kEveryDevice},
    {Spv::InputAttachment, kEveryDevice},
    {Spv::SampledBuffer, kEveryDevice},
    {Spv::ImageBuffer, kEveryDevice},
    {Spv::ImageQuery, kEveryDevice},
    {Spv::DerivativeControl, kEveryDevice},
    {Spv::DeviceGroup, kEveryDevice},
    {Spv::ShaderNonUniform, kEveryDevice},

    {has_version<4>, capability::spirv_1_4},
    {has_version<5>, capability::spirv_1_5},
    {has_version<6>, capability::spirv_1_6},

    {Spv::Int8, capability::int8},
    {has_implicit_int8, capability::int8},
    {Spv::Int16, capability::int16},
    {Spv::Int64, capability::int64},
    {Spv::Float16, capability::float16},
    {Spv::Float64, capability::float64},
    {Spv::DotProduct, capability::packed_dot},
    {Spv::DotProductInputAll, capability::packed_dot},
    {Spv::DotProductInput4x8Bit, capability::packed_dot},
    {Spv::DotProductInput4x8BitPacked, capability::packed_dot},
    {Spv::CooperativeMatrixKHR, capability::cooperative_matrix},

    {Spv::StorageBuffer8BitAccess, capability::storage8},
    {Spv::StorageBuffer16BitAccess, capability::storage16},
    {Spv::UniformAndStorageBuffer8BitAccess, capability::uniform8},
    {Spv::UniformAndStorageBuffer16BitAccess, capability::uniform16},
    {Spv::StoragePushConstant8, capability::push8},
    {Spv::StoragePushConstant16, capability::push16},
    {Spv::StorageInputOutput16, capability::input_output16},

    {Spv::PhysicalStorageBufferAddresses, capability::buffer_address},
    {has_scalar_layout, capability::scalar_layout},
    {Spv::VariablePointers, capability::variable_pointers},
    {Spv::VariablePointersStorageBuffer, capability::variable_buffer_pointers},
    {Spv::VulkanMemoryModel, capability::memory_model},
    {Spv::VulkanMemoryModelDeviceScope, capability::memory_model_device_scope},
    {Spv::Int64Atomics, capability::int64_atomics},
    {Spv::AtomicFloat16AddEXT, capability::float16_atomic_add},
    {Spv::AtomicFloat32AddEXT, capability::float32_atomic_add},
    {Spv::AtomicFloat64AddEXT, capability::float64_atomic_add},
    {Spv::AtomicFloat16MinMaxEXT, capability::float16_atomic_min_max},
    {Spv::AtomicFloat32MinMaxEXT, capability::float32_atomic_min_max},
    {Spv::AtomicFloat64MinMaxEXT, capability::float64_atomic_min_max},
    {has_workgroup_initialiser, capability::zeroed_workgroup_memory},

    {has_local_size_id, capability::local_size_id},
    {Spv::GroupNonUniform, capability::subgroup_basic},
    {Spv::GroupNonUniformVote, capability::subgroup_vote},
    {Spv::GroupNonUniformArithmetic, capability::subgroup_arithmetic},
    {Spv::GroupNonUniformBallot, capability::subgroup_ballot},
    {Spv::GroupNonUniformShuffle, capability::subgroup_shuffle},
    {Spv::GroupNonUniformShuffleRelative, capability::subgroup_shuffle_relative},
    {Spv::GroupNonUniformClustered, capability::subgroup_clustered},
    {Spv::GroupNonUniformQuad, capability::subgroup_quad},
    {has_extended_subgroup_operation, capability::subgroup_extended_types},

    {Spv::DenormPreserve, capability::denorm_preserve32},
    {Spv::DenormFlushToZero, capability::denorm_flush32},
    {Spv::SignedZeroInfNanPreserve, capability::inf_nan_preserve32},
    {Spv::RoundingModeRTE, capability::round_even32},
    {Spv::RoundingModeRTZ, capability::round_zero32},

    {Spv::ShaderClockKHR, capability::shader_clock},

    {Spv::MeshShadingEXT, capability::mesh_shader},
    {Spv::SampleRateShading, capability::sample_shading},
    {Spv::InterpolationFunction, capability::sample_shading},
    {has_interpolation_functions, capability::interpolation_functions},
    {Spv::ClipDistance, capability::clip_distance},
    {Spv::CullDistance, capability::cull_distance},
    {Spv::DrawParameters, capability::draw_parameters},
    // Geometry shaders are refused, which leaves this as the way to gl_PrimitiveID.
    {Spv::Geometry, capability::primitive_id},
    {Spv::DemoteToHelperInvocation, capability::demote_to_helper},
    {Spv::FragmentBarycentricKHR, capability::barycentrics},
    {Spv::MultiView, capability::multiview},
    {Spv::ShaderLayer, capability::layered_rendering},
    {Spv::ShaderViewportIndexLayerEXT, capability::layered_rendering},

    {Spv::Sampled1D, capability::texture_1d},
    {Spv::Image1D, capability::texture_1d},
    {Spv::SampledCubeArray, capability::cube_arrays},
    {Spv::ImageCubeArray, capability::cube_arrays},
    {Spv::SampledImageArrayDynamicIndexing, capability::texture_array_indexing},
    {Spv::StorageImageArrayDynamicIndexing, capability::texture_array_indexing},
    {indexes_handles_by_variable, capability::texture_array_indexing},
    {Spv::SampledImageArrayNonUniformIndexing, capability::texture_array_non_uniform_indexing},
    {Spv::StorageImageArrayNonUniformIndexing, capability::texture_array_non_uniform_indexing},
    {Spv::RuntimeDescriptorArray, capability::bindless},
    {Spv::StorageBufferArrayDynamicIndexing, capability::bindless},
    {Spv::StorageBufferArrayNonUniformIndexing, capability::bindless},
    {Spv::UniformBufferArrayDynamicIndexing, capability::bindless_uniforms},
    {Spv::UniformBufferArrayNonUniformIndexing, capability::bindless_uniforms},
    {Spv::ImageGatherExtended, capability::texture_gather_offsets},
    {Spv::MinLod, capability::texture_min_lod},
    {Spv::StorageImageExtendedFormats, capability::storage_extended_formats},
    {Spv::StorageImageReadWithoutFormat, capability::storage_read_without_format},
    {Spv::StorageImageWriteWithoutFormat, capability::storage_write_without_format},
});

/// Any one of several features lets a module make these declarations. The first name is needed only
/// if the module's operations need none of the others.
struct Alternatives {
  std::string_view name;
  std::array<std::string_view, 6> others;
};

constexpr auto kAlternatives = std::to_array<Alternatives>({
    {capability::int64_atomics, {capability::workgroup_int64_atomics}},
    {capability::float32_atomic_add,
     {capability::workgroup_float32_atomic_add, capability::texture_float32_atomic_add,
      capability::float16_atomic_add, capability::workgroup_float16_atomic_add,
      capability::float64_atomic_add, capability::workgroup_float64_atomic_add}},
    {capability::float16_atomic_add, {capability::workgroup_float16_atomic_add}},
    {capability::float64_atomic_add, {capability::workgroup_float64_atomic_add}},
    {capability::float32_atomic_min_max,
     {capability::workgroup_float32_atomic_min_max, capability::texture_float32_atomic_min_max,
      capability::float16_atomic_min_max, capability::workgroup_float16_atomic_min_max,
      capability::float64_atomic_min_max, capability::workgroup_float64_atomic_min_max}},
    {capability::float16_atomic_min_max, {capability::workgroup_float16_atomic_min_max}},
    {capability::float64_atomic_min_max, {capability::workgroup_float64_atomic_min_max}},
    {capability::denorm_preserve32, {capability::denorm_preserve16, capability::denorm_preserve64}},
    {capability::denorm_flush32, {capability::denorm_flush16, capability::denorm_flush64}},
    {capability::inf_nan_preserve32,
     {capability::inf_nan_preserve16, capability::inf_nan_preserve64}},
    {capability::round_even32, {capability::round_even16, capability::round_even64}},
    {capability::round_zero32, {capability::round_zero16, capability::round_zero64}},
    {capability::shader_clock, {capability::subgroup_clock}},
});

std::string name_of(spv::Capability declared) {
  for (const Row& row : kRows) {
    const auto* cause = std::get_if<spv::Capability>(&row.cause);
    if (cause && *cause == declared) return std::string(row.name);
  }
  const std::string_view known = spv::CapabilityToString(declared);
  return known == "Unknown" ? fmt::format("spirv-capability-{}", std::to_underlying(declared))
                            : fmt::format("spirv-capability-{}", known);
}

}  // namespace

std::vector<std::string> required_capabilities(const Module& module) {
  std::set<std::string> names;
  for (const Instruction& declaration : module.all(spv::Op::OpCapability)) {
    names.insert(name_of(declaration.as<spv::Capability>(0)));
  }
  for (const Instruction& declaration : module.all(spv::Op::OpExtension)) {
    names.insert(capability_for(declaration.text(0)));
  }
  for (const Row& row : kRows) {
    const auto* trait = std::get_if<Trait>(&row.cause);
    if (trait && (*trait)(module)) names.emplace(row.name);
  }
  const std::set<std::string> used = capabilities_of_operations(module);
  const auto is_used = [&](std::string_view name) { return used.contains(std::string(name)); };
  for (const auto& [name, others] : kAlternatives) {
    if (std::ranges::any_of(others, is_used)) names.erase(std::string(name));
  }
  names.insert(used.begin(), used.end());
  names.merge(capabilities_of_narrow_storage(module));
  names.erase(std::string(kEveryDevice));
  return {names.begin(), names.end()};
}

std::vector<std::string> with_those_of_its_stage(std::vector<std::string> names,
                                                 const Module& module, const Usage& usage,
                                                 const EntryPoint& entry) {
  const auto stores_by_address = [&](Id function) {
    return std::ranges::any_of(module.body(function), [&](const Instruction& each) {
      return writes_through_address(module, each);
    });
  };
  const bool stores = std::ranges::any_of(entry.bindings, writes, &BindingInfo::access) ||
                      std::ranges::any_of(usage.functions, stores_by_address);
  if (entry.stage == Stage::vertex && stores) names.emplace_back(capability::vertex_stores);
  if (entry.stage == Stage::fragment && stores) names.emplace_back(capability::fragment_stores);
  if (std::ranges::any_of(entry.outputs, &Varying::second_source)) {
    names.emplace_back(capability::dual_source_blending);
  }
  if (entry.stage == Stage::task) names.emplace_back(capability::task_shader);
  const auto uses_subgroups = [&](Id function) {
    return std::ranges::any_of(module.body(function), is_subgroup_operation);
  };
  if (entry.stage != Stage::compute && std::ranges::any_of(usage.functions, uses_subgroups)) {
    names.emplace_back(entry.stage == Stage::vertex     ? capability::vertex_subgroups
                       : entry.stage == Stage::fragment ? capability::fragment_subgroups
                                                        : capability::mesh_subgroups);
  }
  std::ranges::sort(names);
  return names;
}

}  // namespace halyard::compiler::spirv
