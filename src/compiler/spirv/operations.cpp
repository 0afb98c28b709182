#include "compiler/spirv/operations.hpp"

#include <algorithm>
#include <array>
#include <string_view>
#include <vector>

#include <fmt/format.h>

#include "halyard/capability.hpp"

namespace halyard::compiler::spirv {
namespace {

using Names = std::set<std::string>;

std::string_view prefix_for(spv::StorageClass storage) {
  switch (storage) {
    case spv::StorageClass::Workgroup:
    case spv::StorageClass::TaskPayloadWorkgroupEXT: return "workgroup-";
    case spv::StorageClass::Image: return "texture-";
    default: return "";
  }
}

std::string_view suffix_for(spv::Op atomic) {
  switch (atomic) {
    case spv::Op::OpAtomicFAddEXT: return "atomic-add";
    case spv::Op::OpAtomicFMinEXT:
    case spv::Op::OpAtomicFMaxEXT: return "atomic-min-max";
    default: return "atomics";
  }
}

void add_atomic(const Module& module, const Instruction& atomic, Names& names) {
  const Instruction& type = module.type_of(atomic.result != 0 ? atomic.result : atomic.ids.back());
  const bool is_float = type.op == spv::Op::OpTypeFloat;
  if (!is_float && (type.op != spv::Op::OpTypeInt || type.operands[0] == 32)) return;
  names.insert(fmt::format("{}{}{}-{}",
                           prefix_for(module.type_of(atomic.ids[0]).as<spv::StorageClass>(0)),
                           is_float ? "float" : "int", type.operands[0], suffix_for(atomic.op)));
}

std::string_view clock_of(const Module& module, const Instruction& read) {
  const Instruction& scope = module.definition(read.ids[0]);
  const bool is_subgroup =
      scope.op == spv::Op::OpConstant && scope.as<spv::Scope>(0) == spv::Scope::Subgroup;
  return is_subgroup ? capability::subgroup_clock : capability::shader_clock;
}

struct FloatControl {
  spv::ExecutionMode mode;
  std::string_view name;     ///< Less the width.
  std::string_view mixed{};  ///< What it takes for another width to have the rival mode.
};

constexpr auto kFloatControls = std::to_array<FloatControl>({
    {spv::ExecutionMode::DenormPreserve, "denorm-preserve", capability::mixed_denorms},
    {spv::ExecutionMode::DenormFlushToZero, "denorm-flush", capability::mixed_denorms},
    {spv::ExecutionMode::SignedZeroInfNanPreserve, "inf-nan-preserve"},
    {spv::ExecutionMode::RoundingModeRTE, "round-even", capability::mixed_rounding},
    {spv::ExecutionMode::RoundingModeRTZ, "round-zero", capability::mixed_rounding},
});

void add_float_controls(const Module& module, Names& names) {
  struct Setting {
    Id entry_point;
    const FloatControl* control;
    std::uint32_t width;
  };
  std::vector<Setting> settings;
  for (const Instruction& mode : module.all(spv::Op::OpExecutionMode)) {
    const auto* control =
        std::ranges::find(kFloatControls, mode.as<spv::ExecutionMode>(1), &FloatControl::mode);
    if (control == kFloatControls.end()) continue;
    const std::uint32_t width = mode.operands[2];
    names.insert(fmt::format("{}{}", control->name, width));
    for (const Setting& other : settings) {
      if (other.entry_point == mode.operands[0] && other.control != control &&
          other.control->mixed == control->mixed) {
        names.insert(
            fmt::format("{}{}", control->mixed, width == 32 || other.width == 32 ? "32" : ""));
      }
    }
    settings.push_back({mode.operands[0], control, width});
  }
}

bool is_atomic(const Instruction& instruction) {
  using enum spv::Op;
  const spv::Op op = instruction.op;
  return (op >= OpAtomicLoad && op <= OpAtomicXor) || op == OpAtomicFAddEXT ||
         op == OpAtomicFMinEXT || op == OpAtomicFMaxEXT;
}

}  // namespace

std::set<std::string> capabilities_of_operations(const Module& module) {
  Names names;
  for (const Instruction& each : module.instructions()) {
    if (is_atomic(each)) {
      add_atomic(module, each, names);
    } else if (each.op == spv::Op::OpReadClockKHR) {
      names.emplace(clock_of(module, each));
    }
  }
  add_float_controls(module, names);
  return names;
}

}  // namespace halyard::compiler::spirv
