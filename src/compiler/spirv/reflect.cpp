#include "compiler/spirv/reflect.hpp"

#include <algorithm>
#include <utility>

#include "compiler/failure.hpp"
#include "compiler/spirv/arrays.hpp"
#include "compiler/spirv/bindings.hpp"
#include "compiler/spirv/capabilities.hpp"
#include "compiler/spirv/constants.hpp"
#include "compiler/spirv/matrices.hpp"
#include "compiler/spirv/members.hpp"
#include "compiler/spirv/sizes.hpp"
#include "compiler/spirv/usage.hpp"
#include "compiler/spirv/varyings.hpp"
#include "compiler/spirv/workgroup.hpp"

namespace halyard::compiler::spirv {
namespace {

Result<Stage> stage_of(spv::ExecutionModel model) {
  switch (model) {
    case spv::ExecutionModel::GLCompute: return Stage::compute;
    case spv::ExecutionModel::Vertex: return Stage::vertex;
    case spv::ExecutionModel::Fragment: return Stage::fragment;
    case spv::ExecutionModel::TaskEXT: return Stage::task;
    case spv::ExecutionModel::MeshEXT: return Stage::mesh;
    case spv::ExecutionModel::RayGenerationKHR:
    case spv::ExecutionModel::IntersectionKHR:
    case spv::ExecutionModel::AnyHitKHR:
    case spv::ExecutionModel::ClosestHitKHR:
    case spv::ExecutionModel::MissKHR:
    case spv::ExecutionModel::CallableKHR:
      return failure(ErrorCode::unsupported, "ray tracing shaders are not supported");
    default:
      return failure(ErrorCode::unsupported, "the {} stage is not supported",
                     spv::ExecutionModelToString(model));
  }
}

Result<> add_varyings(const Module& module, const Sizes& sizes, const Usage& usage,
                      EntryPoint& entry) {
  auto inputs = reflect_varyings(module, sizes, usage, spv::StorageClass::Input);
  if (!inputs) return std::unexpected(inputs.error());
  auto outputs = reflect_varyings(module, sizes, usage, spv::StorageClass::Output);
  if (!outputs) return std::unexpected(outputs.error());
  entry.inputs = std::move(*inputs);
  entry.outputs = std::move(*outputs);
  entry.writes_point_size = writes_point_size(module, usage);
  entry.writes_depth = std::ranges::any_of(usage.variables, [&](const Variable& it) {
    return it.is_used && module.value({it.id()}, spv::Decoration::BuiltIn) ==
                             std::to_underlying(spv::BuiltIn::FragDepth);
  });
  return {};
}

void add_mesh_size(const Module& module, const Usage& usage, EntryPoint& entry) {
  for (const Instruction& mode : module.all(spv::Op::OpExecutionMode)) {
    if (mode.operands[0] != usage.entry_point->operands[1]) continue;
    switch (mode.as<spv::ExecutionMode>(1)) {
      case spv::ExecutionMode::OutputVertices: entry.max_vertices = mode.operands[2]; break;
      case spv::ExecutionMode::OutputPrimitivesEXT: entry.max_primitives = mode.operands[2]; break;
      default: break;
    }
  }
}

/// All but its capabilities, and the constants and lengths that the module's entry points share.
Result<EntryPoint> reflect_entry_point(const Module& module, const Sizes& sizes,
                                       const Usage& usage) {
  const auto stage = stage_of(usage.entry_point->as<spv::ExecutionModel>(0));
  if (!stage) return std::unexpected(stage.error());
  auto bindings = reflect_bindings(module, sizes, usage);
  if (!bindings) return std::unexpected(bindings.error());
  auto push = reflect_push_block(module, sizes, usage);
  if (!push) return std::unexpected(push.error());

  EntryPoint entry{.name = usage.entry_point->text(2),
                   .stage = *stage,
                   .bindings = std::move(bindings->list),
                   .push_size = push->size,
                   .push_members = std::move(push->members),
                   .private_memory = reflect_private_memory(module, sizes, usage),
                   .sampler_pairs = std::move(bindings->pairs),
                   .uses_addresses = usage.uses_addresses};
  if (const auto added = add_varyings(module, sizes, usage, entry); !added) {
    return std::unexpected(added.error());
  }
  if (*stage == Stage::mesh) add_mesh_size(module, usage, entry);
  if (*stage != Stage::vertex && *stage != Stage::fragment) {
    const auto group_size = reflect_group_size(module, sizes, usage);
    if (!group_size) return std::unexpected(group_size.error());
    entry.group_size = *group_size;
    entry.workgroup_memory = reflect_workgroup_memory(module, sizes, usage);
    entry.task_payload = reflect_task_payload(module, sizes, usage);
  }
  entry.variants.push_back({.name = "default",
                            .format = "spirv",
                            .code = bytes_of(module.binary().words),
                            .symbol = entry.name,
                            .binding_sites = std::move(bindings->sites)});
  return entry;
}

}  // namespace

Result<std::vector<EntryPoint>> reflect(const Module& module) {
  if (!module.all(spv::Op::OpUntypedVariableKHR).empty()) {
    return failure(ErrorCode::unsupported,
                   "untyped variables, which descriptor heaps use, are not supported");
  }
  const auto constants = reflect_constants(module);
  if (!constants) return std::unexpected(constants.error());
  const std::vector<std::string> capabilities = required_capabilities(module);
  const Sizes sizes(module);
  const auto array_lengths = reflect_array_lengths(module, sizes);
  if (!array_lengths) return std::unexpected(array_lengths.error());
  const auto matrices = reflect_matrices(module, sizes);
  if (!matrices) return std::unexpected(matrices.error());

  std::vector<EntryPoint> entry_points;
  for (const Usage& usage : find_usage(module)) {
    auto entry = reflect_entry_point(module, sizes, usage);
    if (!entry) {
      return failure(entry.error().code, "entry point '{}': {}", usage.entry_point->text(2),
                     entry.error().message);
    }
    entry->constants = *constants;
    entry->array_lengths = *array_lengths;
    entry->variants.front().capabilities =
        with_those_of_its_stage(capabilities, module, usage, *entry);
    entry->variants.front().matrices = *matrices;
    entry_points.push_back(std::move(*entry));
  }
  return entry_points;
}

}  // namespace halyard::compiler::spirv
