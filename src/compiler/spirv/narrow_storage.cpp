#include "compiler/spirv/narrow_storage.hpp"

#include <map>
#include <string_view>

#include <fmt/format.h>

#include "compiler/spirv/accesses.hpp"

namespace halyard::compiler::spirv {
namespace {

/// The start of the capability's name, which the width ends. Empty if any number may be kept there.
std::string_view memory_of(const Module& module, const Instruction& pointer) {
  switch (pointer.as<spv::StorageClass>(0)) {
    case spv::StorageClass::StorageBuffer:
    case spv::StorageClass::PhysicalStorageBuffer: return "storage";
    case spv::StorageClass::Uniform:
      return module.has({pointer.operands[1]}, spv::Decoration::BufferBlock) ? "storage"
                                                                             : "uniform";
    case spv::StorageClass::PushConstant: return "push";
    case spv::StorageClass::Input:
    case spv::StorageClass::Output: return "input-output";
    default: return {};
  }
}

}  // namespace

std::set<std::string> capabilities_of_narrow_storage(const Module& module) {
  using enum spv::Op;
  std::set<std::string> names;
  // The widths of the numbers in each type, which are powers of two, as a mask. A type's parts are
  // defined before it, except for pointers, which are not followed.
  std::map<Id, std::uint32_t> widths;
  const auto add = [&](const Instruction& pointer) {
    const std::string_view memory = memory_of(module, pointer);
    for (const std::uint32_t width : {8U, 16U}) {
      if (memory.empty() || (widths[pointer.operands[1]] & width) == 0) continue;
      names.insert(fmt::format("{}{}", memory, width));
    }
  };
  for (const Instruction& each : module.instructions()) {
    switch (each.op) {
      case OpTypeInt:
      case OpTypeFloat: widths[each.result] = each.operands[0]; break;
      case OpTypeVector:
      case OpTypeMatrix:
      case OpTypeArray:
      case OpTypeRuntimeArray:
      case OpTypeStruct:
        for (const Id part : each.ids) widths[each.result] |= widths[part];
        break;
      case OpTypePointer:
        if (is_address(each)) add(each);
        break;
      case OpVariable: add(module.definition(each.type)); break;
      default: break;
    }
  }
  return names;
}

}  // namespace halyard::compiler::spirv
