#include "compiler/spirv/constants.hpp"

#include <map>
#include <utility>

#include "compiler/failure.hpp"
#include "compiler/spirv/sizes.hpp"
#include "compiler/spirv/types.hpp"

namespace halyard::compiler::spirv {
namespace {

std::uint64_t default_bits(const Module& module, const Instruction& constant) {
  if (constant.op == spv::Op::OpSpecConstant) return literal_bits(module, constant);
  return constant.op == spv::Op::OpSpecConstantTrue ? 1 : 0;
}

}  // namespace

Result<std::vector<ConstantInfo>> reflect_constants(const Module& module) {
  std::map<std::uint32_t, ConstantInfo> by_id;
  for (const Instruction& instruction : module.instructions()) {
    const auto id = module.value({instruction.result}, spv::Decoration::SpecId);
    if (!id) continue;
    const auto type = scalar_type(module.definition(instruction.type));
    if (!type) {
      return failure(ErrorCode::unsupported,
                     "specialisation constant {} has a type that is not supported", *id);
    }
    const ConstantInfo constant{module.name({instruction.result}), *id, *type,
                                default_bits(module, instruction)};
    // An id may be declared twice: that is how GLSL gives `local_size_x_id` a name.
    ConstantInfo& known = by_id.try_emplace(*id, constant).first->second;
    if (size_of(known.type) != size_of(*type)) {
      return failure(ErrorCode::invalid_shader,
                     "specialisation constant {} is declared with both {} and {} bytes", *id,
                     size_of(known.type), size_of(*type));
    }
    if (known.name.empty() && !constant.name.empty()) known = constant;
  }
  std::vector<ConstantInfo> constants;
  constants.reserve(by_id.size());
  for (auto& [id, constant] : by_id) constants.push_back(std::move(constant));
  return constants;
}

}  // namespace halyard::compiler::spirv
