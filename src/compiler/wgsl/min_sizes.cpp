#include "compiler/wgsl/min_sizes.hpp"

#include <algorithm>
#include <string>

namespace halyard::compiler::wgsl {
namespace {

/// Where the first element of the run-time array that ends a block ends; zero if there is none.
std::uint64_t end_of_first_element(const spirv::Module& module, const spirv::Instruction& block) {
  std::uint64_t offset = 0;
  const spirv::Instruction* type = &block;
  while (type->op == spv::Op::OpTypeStruct && !type->operands.empty()) {
    const auto last = static_cast<std::uint32_t>(type->operands.size() - 1);
    offset += module.value({type->result, last}, spv::Decoration::Offset).value_or(0);
    type = &module.definition(type->operands[last]);
  }
  if (type->op != spv::Op::OpTypeRuntimeArray) return 0;
  return offset + module.value({type->result}, spv::Decoration::ArrayStride).value_or(0);
}

}  // namespace

void require_one_element(const spirv::Module& module, std::span<EntryPoint> entry_points) {
  for (const spirv::Instruction& variable : module.all(spv::Op::OpVariable)) {
    const auto set = module.value({variable.result}, spv::Decoration::DescriptorSet);
    const auto number = module.value({variable.result}, spv::Decoration::Binding);
    const std::string name = module.name({variable.result});
    for (EntryPoint& entry : entry_points) {
      for (BindingInfo& binding : entry.bindings) {
        // Entry points may each have a variable of their own at one place.
        if (binding.set != set || binding.binding != number ||
            std::ranges::count(binding.names, name) == 0) {
          continue;
        }
        binding.min_size =
            std::max(binding.min_size, end_of_first_element(module, module.pointee(variable)));
      }
    }
  }
}

}  // namespace halyard::compiler::wgsl
