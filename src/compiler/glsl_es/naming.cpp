#include "compiler/glsl_es/naming.hpp"

#include <algorithm>
#include <cstring>
#include <map>
#include <optional>
#include <utility>

#include <spirv-tools/optimizer.hpp>

#include "compiler/failure.hpp"
#include "compiler/spirv/types.hpp"
#include "compiler/spirv/usage.hpp"

namespace halyard::compiler::glsl_es {
namespace {

using spirv::Id;
using spirv::Instruction;
using spirv::Module;
using spirv::Words;

/// With each binding's index as its set, which the elements of an array then keep.
Result<spirv::Binary> with_sets_as_indices(const Variant& variant) {
  auto words = spirv::decode(variant.code);
  if (!words) return std::unexpected(words.error());
  for (const BindingSite& site : variant.binding_sites) {
    words->at(site.set_word) = site.index;
    words->at(site.binding_word) = 0;
  }
  return spirv::validate(std::move(*words));
}

/// Each element becomes a variable, and a branch wherever its array is indexed by a variable.
constexpr std::uint64_t kMaxArrayElements = 256;

std::uint64_t count_array_elements(const Module& module) {
  const spirv::Sizes sizes(module);
  std::uint64_t count = 0;
  for (const Instruction& variable : module.all(spv::Op::OpVariable)) {
    if (!module.has({variable.result}, spv::Decoration::Binding)) continue;
    const Instruction* type = &module.pointee(variable);
    std::uint64_t elements = type->op == spv::Op::OpTypeArray ? 1 : 0;
    for (; type->op == spv::Op::OpTypeArray; type = &module.definition(type->operands[0])) {
      const std::uint64_t length = std::min(spirv::part_count(*type, sizes), kMaxArrayElements + 1);
      elements = std::min(elements * length, kMaxArrayElements + 1);
    }
    count += elements;
  }
  return count;
}

Result<spirv::Binary> with_arrays_split(const spirv::Binary& binary) {
  if (count_array_elements(Module(binary)) > kMaxArrayElements) {
    return failure(ErrorCode::limit_exceeded,
                   "its arrays of textures and samplers have more than {} elements",
                   kMaxArrayElements);
  }
  spvtools::Optimizer optimizer(SPV_ENV_UNIVERSAL_1_6);
  std::string said;
  optimizer.SetMessageConsumer([&](spv_message_level_t, const char*, const spv_position_t&,
                                   const char* message) { said = message; });
  optimizer.RegisterPass(spvtools::CreateWrapOpKillPass())
      .RegisterPass(spvtools::CreateMergeReturnPass())
      .RegisterPass(spvtools::CreateInlineExhaustivePass())
      .RegisterPass(spvtools::CreateEliminateDeadFunctionsPass())
      .RegisterPass(spvtools::CreateReplaceDescArrayAccessUsingVarIndexPass())
      .RegisterPass(spvtools::CreateAggressiveDCEPass(true))
      .RegisterPass(spvtools::CreateDescriptorArrayScalarReplacementPass());
  spvtools::OptimizerOptions options;
  options.set_run_validator(false);
  Words words;
  if (!optimizer.Run(binary.words.data(), binary.words.size(), &words, options)) {
    return failure(ErrorCode::unsupported, "its arrays of textures cannot be taken apart: {}",
                   said);
  }
  return spirv::validate(std::move(words));
}

/// SPIRV-Cross calls a member that has no name `_m` and its index.
void assign_push(const Module& module, const spirv::Sizes& sizes, const spirv::LaidOut& value,
                 const std::string& path, std::string& statements) {
  const std::uint64_t count = spirv::part_count(*value.type, sizes);
  for (std::uint64_t i = 0; i < count; ++i) {
    const std::string step =
        value.type->op == spv::Op::OpTypeStruct ? fmt::format("._m{}", i) : fmt::format("[{}]", i);
    assign_push(module, sizes, spirv::part(module, value, i), path + step, statements);
  }
  if (count != 0) return;
  const auto type = spirv::scalar_type(*value.type);
  const char* const conversion = type == ScalarType::float32 ? "uintBitsToFloat"
                                 : type == ScalarType::int32 ? "int"
                                                             : "uint";
  statements += fmt::format("    {} = {}(halyard_push[{}].{});\n", path, conversion,
                            value.offset / 16, "xyzw"[value.offset / 4 % 4]);
}

/// `variable` is a block that ends in an array with no fixed length. Nothing if its elements start
/// with an empty struct, which GLSL cannot declare.
std::optional<MeasuredArray> measured_array(const Module& module, const Instruction& variable,
                                            std::uint32_t resource, const std::string& name) {
  const auto members = module.pointee(variable).operands;
  MeasuredArray array{resource, fmt::format("{}._m{}", name, members.size() - 1)};
  array.first_scalar = array.name;
  for (const Instruction* type = &module.definition(members.back()); !spirv::scalar_type(*type);
       type = &module.definition(type->operands[0])) {
    if (type->operands.empty()) return std::nullopt;
    array.first_scalar += type->op == spv::Op::OpTypeStruct ? "._m0" : "[0]";
  }
  return array;
}

void append_name(Words& words, Id id, const std::string& name) {
  const std::size_t start = words.size();
  const std::size_t count = 3 + (name.size() / 4);
  words.resize(start + count);
  words[start] = static_cast<std::uint32_t>(count << spv::WordCountShift) |
                 std::to_underlying(spv::Op::OpName);
  words[start + 1] = id;
  std::memcpy(&words[start + 2], name.data(), name.size());
}

/// Members lose their names. Names come just before the first decoration, as in any module.
Words renamed(const Words& old, const std::map<Id, std::string>& names) {
  Words words(old.begin(), old.begin() + spirv::kHeaderWords);
  bool named = false;
  for (auto at = old.begin() + spirv::kHeaderWords; at != old.end();) {
    const auto op = static_cast<spv::Op>(*at & spv::OpCodeMask);
    const auto start = std::exchange(at, at + (*at >> spv::WordCountShift));
    if (op == spv::Op::OpMemberName || (op == spv::Op::OpName && names.contains(start[1])))
      continue;
    if ((op == spv::Op::OpDecorate || op == spv::Op::OpMemberDecorate) &&
        !std::exchange(named, true)) {
      for (const auto& [id, name] : names) append_name(words, id, name);
    }
    words.insert(words.end(), start, at);
  }
  return words;
}

/// The entry point's own push constants, among those of the module, or null.
const Instruction* push_variable_of(const Module& module, const EntryPoint& entry,
                                    const Variant& variant) {
  const auto model = entry.stage == Stage::compute  ? spv::ExecutionModel::GLCompute
                     : entry.stage == Stage::vertex ? spv::ExecutionModel::Vertex
                                                    : spv::ExecutionModel::Fragment;
  for (const spirv::Usage& usage : spirv::find_usage(module)) {
    const Instruction& declaration = *usage.entry_point;
    if (declaration.as<spv::ExecutionModel>(0) != model) continue;
    if (declaration.text(2) != variant.symbol) continue;
    for (const spirv::Variable& variable : usage.variables) {
      if (variable.is_used && variable.storage() == spv::StorageClass::PushConstant) {
        return variable.declaration;
      }
    }
  }
  return nullptr;
}

}  // namespace

char letter_of(Stage stage) { return "cvftm"[std::to_underlying(stage)]; }

bool needs_table(const EntryPoint& entry) {
  return std::ranges::any_of(entry.bindings, [](const BindingInfo& it) {
    return it.array_size == kUnsized || (it.array_size != 0 && is_buffer(it.kind));
  });
}

Result<NamedModule> name_interface(const EntryPoint& entry, const Variant& variant) {
  auto binary = with_sets_as_indices(variant);
  if (binary && std::ranges::any_of(entry.bindings, &BindingInfo::array_size)) {
    binary = with_arrays_split(*binary);
  }
  if (!binary) return std::unexpected(binary.error());

  const Module module(*binary);
  const char letter = letter_of(entry.stage);
  NamedModule named{.words = binary->words};
  std::map<Id, std::string> names;
  for (const Instruction& variable : module.all(spv::Op::OpVariable)) {
    const Id id = variable.result;
    const auto storage = variable.as<spv::StorageClass>(0);
    const auto set = module.value({id}, spv::Decoration::DescriptorSet);
    if (const auto word = module.word_of({id}, spv::Decoration::Binding); set && word) {
      const auto number = static_cast<std::uint32_t>(named.resources.size());
      const std::uint32_t element = std::exchange(named.words[*word], number);
      const bool in_array = *set < entry.bindings.size() && entry.bindings[*set].array_size != 0;
      named.resources.push_back(in_array ? fmt::format("{}_{}", *set, element)
                                         : std::to_string(*set));
      names[id] = fmt::format("{}{}{}x", letter, kResourceVariable, number);
      const auto measures = [&](const Instruction& it) { return it.operands[0] == id; };
      if (std::ranges::any_of(module.all(spv::Op::OpArrayLength), measures)) {
        const auto array = measured_array(module, variable, number, names[id]);
        if (!array) return failure(ErrorCode::unsupported, "a buffer holds an empty struct");
        named.measured.push_back(*array);
      }
    } else if ((storage == spv::StorageClass::Input || storage == spv::StorageClass::Output) &&
               module.has({id}, spv::Decoration::Location)) {
      // Stages meet by location. Some drivers also compare variables that have the same name.
      const bool between = (storage == spv::StorageClass::Output) == (entry.stage == Stage::vertex);
      names[id] = fmt::format("halyard{}{}", between ? "Varying" : "Location",
                              module.value({id}, spv::Decoration::Location).value_or(0));
    }
  }
  if (const Instruction* push = push_variable_of(module, entry, variant)) {
    names[push->result] = kPushVariable;
    assign_push(module, spirv::Sizes(module), {&module.pointee(*push)}, std::string(kPushVariable),
                named.push_statements);
  }
  named.words = renamed(named.words, names);
  return named;
}

}  // namespace halyard::compiler::glsl_es
