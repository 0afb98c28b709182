#include "compiler/spirv/reflect.hpp"

#include <utility>

#include "compiler/failure.hpp"
#include "compiler/spirv/arrays.hpp"
#include "compiler/spirv/bindings.hpp"
#include "compiler/spirv/capabilities.hpp"
#include "compiler/spirv/constants.hpp"
#include "compiler/spirv/push_constants.hpp"
#include "compiler/spirv/sizes.hpp"
#include "compiler/spirv/usage.hpp"
#include "compiler/spirv/vertex_inputs.hpp"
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
    default:
      return failure(ErrorCode::unsupported, "the {} stage is not supported",
                     spv::ExecutionModelToString(model));
  }
}

/// All but what the module's entry points have in common: constants, lengths and capabilities.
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
                   .uses_addresses = usage.uses_addresses};
  if (*stage == Stage::vertex) {
    auto inputs = reflect_vertex_inputs(module, sizes, usage);
    if (!inputs) return std::unexpected(inputs.error());
    entry.inputs = std::move(*inputs);
  } else if (*stage != Stage::fragment) {
    const auto group_size = reflect_group_size(module, sizes, usage);
    if (!group_size) return std::unexpected(group_size.error());
    entry.group_size = *group_size;
    entry.workgroup_memory = reflect_workgroup_memory(module, sizes, usage);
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
    return failure(ErrorCode::unsupported, "untyped variables are not supported");
  }
  const auto constants = reflect_constants(module);
  if (!constants) return std::unexpected(constants.error());
  const std::vector<std::string> capabilities = required_capabilities(module);
  const Sizes sizes(module);
  const auto array_lengths = reflect_array_lengths(module, sizes);
  if (!array_lengths) return std::unexpected(array_lengths.error());

  std::vector<EntryPoint> entry_points;
  for (const Usage& usage : find_usage(module)) {
    auto entry = reflect_entry_point(module, sizes, usage);
    if (!entry) {
      return failure(entry.error().code, "entry point '{}': {}", usage.entry_point->text(2),
                     entry.error().message);
    }
    entry->constants = *constants;
    entry->array_lengths = *array_lengths;
    entry->variants.front().capabilities = capabilities;
    entry_points.push_back(std::move(*entry));
  }
  return entry_points;
}

}  // namespace halyard::compiler::spirv
